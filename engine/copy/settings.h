#pragma once

// All that a domain holds beside its objects.

#include <tenure/policy.h>
#include <tenure/store.h>

#include <map>
#include <memory>
#include <string>

namespace tenure::engine {

// What the record of a domain or a namespace holds.
struct Settings {
  Policy default_policy;
  int64_t fence;

  bool operator==(const Settings&) const = default;
};

struct DomainSettings {
  // Throws as read_domain.
  static DomainSettings read(const std::shared_ptr<Store>& store, std::string_view domain);

  // Throws SourceChanged unless the domain still has these. `work` is "copy" or "export".
  void require_unchanged(const std::shared_ptr<Store>& store, std::string_view domain,
                         std::string_view work) const;

  bool operator==(const DomainSettings&) const = default;

  Settings own;
  std::map<std::string, Settings> namespaces = {};
};

[[noreturn]] void throw_source_changed(std::string_view work, std::string_view what_differs);

}  // namespace tenure::engine
