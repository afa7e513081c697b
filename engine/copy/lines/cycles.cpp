#include "copy/lines/cycles.h"

#include "copy/live_keys.h"
#include "layout/names.h"

namespace tenure::engine::lines {
namespace {

constexpr int64_t containers_per_step = 500;

// The keys of the referrers of those containers that wait for none.
std::vector<LiveKey> referrers_of_free(const Space& space, const NoteKeys& notes,
                                       std::span<const Reply> containers) {
  std::vector<std::string_view> ids;
  for (const Reply& id : containers) ids.push_back(id.text());
  Batch lookup;
  lookup.add(Op::hmget, notes.waiting, ids);
  lookup.add(Op::hmget, notes.places, ids);
  const Replies found = space.store().run(lookup);

  std::vector<LiveKey> keys;
  Batch sizing;
  for (size_t i = 0; i < ids.size(); ++i) {
    if (!found[0].items()[i].is_nil()) continue;
    const std::string name(Place::parse(found[1].items()[i].text()).name);
    keys.push_back({space.keys().referrers(name), name, key_kind::referrers, Op::hlen});
    sizing.add(Op::hlen, keys.back().key);
  }
  if (keys.empty()) return keys;
  const Replies sizes = space.store().run(sizing);
  for (size_t i = 0; i < keys.size(); ++i) keys[i].size = sizes[i].integer();
  return keys;
}

void stop_waiting(const Space& space, const NoteKeys& notes, std::span<const Piece> referrers) {
  Batch counting;
  std::vector<std::string_view> holders;
  for (const Piece& piece : referrers) {
    for (size_t i = 0; i + 1 < piece.items.size(); i += 2) {
      if (!is_anonymous(piece.items[i])) continue;
      holders.push_back(piece.items[i]);
      counting.add(Op::hincrby, notes.waiting, piece.items[i], cat("-", piece.items[i + 1]));
    }
  }
  if (holders.empty()) return;
  const Replies left = space.store().run(counting);
  std::vector<std::string_view> freed;
  for (size_t i = 0; i < holders.size(); ++i) {
    if (left[i].integer() == 0) freed.push_back(holders[i]);
  }
  if (freed.empty()) return;
  Batch freeing;
  freeing.add(Op::hdel, notes.waiting, freed);
  freeing.add(Op::sadd, notes.ready, freed);
  space.store().run(freeing);
}

}  // namespace

void note_nesting(Batch& batch, const NoteKeys& notes, std::string_view holder,
                  std::string_view target) {
  batch.add(Op::hincrby, notes.waiting, holder, 1);
  batch.add(Op::sadd, notes.ready, target);
}

std::optional<int64_t> find_cycle(const Space& space, absl::FunctionRef<void()> on_step) {
  const NoteKeys notes(space.keys());
  Store& store = space.store();
  PieceReader reader(space);
  while (true) {
    const Replies ready = store.call(Op::spop, notes.ready, containers_per_step);
    if (ready[0].items().empty()) break;
    reader.read(referrers_of_free(space, notes, ready[0].items()),
                [&](std::span<Piece> referrers) { stop_waiting(space, notes, referrers); });
    on_step();
  }
  const Replies stuck = store.call(Op::hrandfield, notes.waiting);
  if (stuck[0].is_nil()) return std::nullopt;
  return Place::parse(store.call(Op::hget, notes.places, stuck[0].text())[0].text()).line;
}

}  // namespace tenure::engine::lines
