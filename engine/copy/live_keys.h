#pragma once

// Reading all that lives in namespaces, a bounded amount at a time.

#include "graph/reader.h"
#include "names/domain_scan.h"

#include <functional>
#include <span>
#include <string>
#include <vector>

namespace tenure::engine {

// A key of an object, a tree or a lease that has not expired and is not a draft.
struct LiveKey {
  std::string key;
  std::string name;
  std::string_view kind;  // One of key_kind.
  Op size_op;             // LLEN, HLEN or SCARD, which also tells its type.
  int64_t size = 0;
  // Negative if there is none: the key's own, and that of the tree that it lives and dies with.
  int64_t deadline = -1;
  int64_t tree_deadline = -1;
  std::string due_id = {};  // On the record of a root that belongs in the due index.
};

// Calls `visit` for each page of one namespace's live keys, with that namespace's place among
// `spaces`. A page may be empty or repeat a key.
void for_each_live_page(const Spaces& spaces,
                        const std::function<void(size_t, std::span<const LiveKey>)>& visit);

// Loads, in a few round trips, all that Reader::named needs for these names.
void load_with_roots(Reader& reader, std::span<const std::string_view> names);

// All of a key's contents, or a part of a large one's.
struct Piece {
  const LiveKey* key;
  int64_t offset = 0;                        // How many entries came before it.
  std::vector<std::string_view> items = {};  // A hash's are field, value, field, value.

  size_t items_per_entry() const { return key->size_op == Op::hlen ? 2 : 1; }
  int64_t entries() const { return static_cast<int64_t>(items.size() / items_per_entry()); }
};

// Reads keys in round trips of a few megabytes, as far as the entries read so far predict that.
class PieceReader {
 public:
  using Visit = std::function<void(std::span<Piece>)>;

  explicit PieceReader(const Space& space) : space_(space) {}

  // Calls `visit` for each round trip. A record is always one piece.
  void read(std::span<const LiveKey> keys, const Visit& visit);

 private:
  void read_whole(std::span<const LiveKey> keys, const Visit& visit);
  void read_in_pages(const LiveKey& key, const Visit& visit);
  void adapt(std::span<const Piece> pieces);

  const Space& space_;
  int64_t entries_per_trip_ = 8;
};

}  // namespace tenure::engine
