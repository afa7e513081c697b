#pragma once

// One scan for the keys of many namespaces.
//
// A store looks at all its keys whatever the pattern, so a scan for each namespace would cost their
// number times the store's size. The keys come mixed, and a batch cannot leave its namespace, so
// they are gathered into pages of one namespace each, within a fixed amount of memory.

#include "layout/space.h"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <deque>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace tenure::engine {

// Keys that the store looks at in one call, and the most on a page.
inline constexpr size_t keys_per_page = 1000;

// Of one domain in one store.
using Spaces = std::vector<std::shared_ptr<const Space>>;

Spaces spaces_named(const std::shared_ptr<Store>& store, std::string_view domain,
                    std::span<const std::string> names);

class DomainScan {
 public:
  enum class Of : uint8_t {
    keys,     // Each without its namespace's prefix.
    records,  // The names that have a record, anonymous ones too.
    names,    // The same without those.
  };

  struct Page {
    size_t space = 0;  // Its place among the spaces.
    std::vector<std::string> keys;
  };

  // `spaces` must outlive it.
  DomainScan(const Spaces& spaces, Of wanted);

  // Returns false at the end. It calls the store once at most, so a page may be empty. A key that
  // is there throughout is given, and given again only if the store's scan starts over.
  bool next(Page& page);

 private:
  void scan_on();
  bool is_repeat(const std::string& key);
  void gather(std::string_view key);
  void complete_page(size_t space);

  const Spaces& spaces_;
  std::string_view kind_;  // What follows the prefix in each key that is wanted.
  Of wanted_;
  absl::flat_hash_map<std::string_view, size_t> by_prefix_;
  std::string pattern_;
  std::string cursor_;
  bool done_;
  absl::flat_hash_set<std::string> recent_keys_;
  absl::flat_hash_set<std::string> older_keys_;
  std::vector<std::vector<std::string>> gathered_;  // For each space.
  size_t gathered_bytes_ = 0;
  std::deque<Page> complete_;
};

}  // namespace tenure::engine
