#pragma once

// What range-for over a dict, a set or a namespace is built from.

#include "handles/handle.h"

#include <absl/container/flat_hash_set.h>

#include <memory>
#include <string>
#include <vector>

namespace tenure::engine {

// Entries in one page of a range-for: enough to pay for the round trip, and little to hold.
inline constexpr int64_t page_size = 256;

// Lets each entry of a scan through once, though the store may repeat some. It keeps 16 bytes for
// each.
class SeenOnce {
 public:
  using Digest = std::pair<uint64_t, uint64_t>;

  static Digest digest(std::string_view entry);
  bool is_new(const Digest& entry) { return seen_.insert(entry).second; }

 private:
  absl::flat_hash_set<Digest> seen_;
};

// Pages through a dict or a set.
class ElementScan {
 public:
  ElementScan(std::shared_ptr<Handle> handle, Type type)
      : handle_(std::move(handle)), type_(type) {}

  // Adds a page to `values`, a dict's as key, value, key, value. Returns whether more follow.
  bool next(std::vector<Value>& values);

 private:
  std::shared_ptr<Handle> handle_;
  Type type_;
  std::string cursor_ = "0";
  SeenOnce seen_;
};

}  // namespace tenure::engine
