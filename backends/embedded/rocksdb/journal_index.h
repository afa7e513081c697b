#pragma once

#include <absl/container/btree_set.h>

#include <map>
#include <mutex>

#include "embedded/rocksdb/journal.h"
#include "embedded/rocksdb/net_changes.h"

namespace tenure::embedded {

// Finds rows in the segments that are not folded yet. Readers bring it up to date, so it costs
// writers nothing. It ignores erased ranges, which never cover a live value's rows. Thread-safe.
class JournalIndex {
 public:
  // Adds the changes to rows with `begin <= key < end`. They point into `journal`'s segments.
  void find(const Journal::Extents& journal, std::string_view begin, std::string_view end,
            NetChanges& changes);

 private:
  struct Key {
    std::string_view text;
  };
  // Orders encoded changes by their keys.
  struct ByKey {
    using is_transparent = void;
    static std::string_view key_of(std::string_view change);
    static std::string_view key_of(Key key) { return key.text; }
    bool operator()(const auto& a, const auto& b) const { return key_of(a) < key_of(b); }
  };
  struct Part {
    void add(std::string_view record);

    size_t indexed = 0;  // Bytes.
    absl::btree_set<std::string_view, ByKey> changes;
  };

  std::mutex mutex_;
  std::map<uint64_t, Part> parts_;  // By segment number. Guarded by mutex_.
};

}  // namespace tenure::embedded
