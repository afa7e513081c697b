#pragma once

// The records of domains and namespaces.
//
// A namespace's record is in another Cluster slot than its domain's list, so no batch covers both.
// A name enters the list before its record is written, and leaves it after the record is gone: the
// list may have a name too many, never one too few.

#include "names/domain_scan.h"

#include <optional>
#include <string>
#include <vector>

namespace tenure::engine {

// Returns the stored default policy. Throws NotFound, InvalidArgument for a newer format, or
// Unavailable for an unfinished copy.
Policy read_domain(Store& store, std::string_view domain);
void create_domain_if_missing(Store& store, std::string_view domain, const Policy& default_policy);
void write_domain_default(Store& store, std::string_view domain, const Policy& default_policy);
// Its namespaces must be gone.
void remove_domain(Store& store, std::string_view domain);
// For a domain whose record has been removed.
void unlist_domain(Store& store, std::string_view domain);
// Both sorted.
std::vector<std::string> listed_domains(Store& store);
std::vector<std::string> listed_namespaces(Store& store, std::string_view domain);

// Its default policy, or none if it is missing or being deleted.
std::optional<Policy> read_namespace(const Space& space);
// Finishes a deletion that was interrupted first.
void create_namespace_if_missing(const std::shared_ptr<const Space>& space,
                                 const std::optional<Policy>& default_policy);
// Returns how many of them were there.
size_t remove_namespaces(const Spaces& spaces);

}  // namespace tenure::engine
