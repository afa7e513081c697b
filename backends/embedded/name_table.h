#pragma once

#include <absl/container/flat_hash_set.h>
#include <absl/container/inlined_vector.h>

#include <algorithm>
#include <new>
#include <tuple>
#include <vector>

#include "embedded/name.h"
#include "embedded/node_memory.h"

namespace tenure::embedded {

// A set of nodes by name, which it does not own. A Node has name() and table_hash().
//
// It is made of small abseil tables, each serving the hashes that start with certain bits
// (extendible hashing). A full segment splits and two sparse ones merge, so no change moves more
// than one segment's nodes. Segments lie in hash order, so a hash is a cursor that survives both.
template <class Node>
class NameTable {
 public:
  static constexpr uint64_t end_cursor = uint64_t{1} << 32U;

  size_t size() const { return size_; }

  Node* find(const Name& name) const {
    if (size_ == 0) return nullptr;
    const Nodes& nodes = segment_at(name.table_hash()).nodes;
    nodes.prefetch(name);  // Overlaps the miss on the slots with the one on the control bytes.
    const auto found = nodes.find(name);
    return found == nodes.end() ? nullptr : found->node;
  }

  // The two cache misses of a find(), to be started early and in this order. Neither reads a node.
  void prefetch_place(const Name& name) const {
    if (size_ != 0) segment_at(name.table_hash()).nodes.prefetch(name);
  }
  void prefetch_node(const Name& name) const {
    if (size_ != 0) std::ignore = segment_at(name.table_hash()).nodes.contains(Glance{name});
  }

  // No node may have this one's name.
  void insert(Node* node) {
    if (directory_.empty()) directory_.push_back(unused_segment());
    const uint32_t hash = node->table_hash();
    const Segment& segment = segment_at(hash);
    if (segment.nodes.size() >= segment_capacity && segment.depth < max_depth) split(hash);
    segment_at(hash).nodes.insert({node});
    ++size_;
  }

  // Both have the same name.
  void replace(Node* old, Node* node) {
    segment_at(old->table_hash()).nodes.find(Cell{old})->node = node;
  }

  void erase(Node* node) {
    Segment& segment = segment_at(node->table_hash());
    segment.nodes.erase(Cell{node});
    --size_;
    if (segment.depth == 0 || segment.nodes.size() > sparse_size) return;
    try {
      merge(node->table_hash());
    } catch (const std::bad_alloc&) {
      // Merging only saves memory, and erasing must not fail.
    }
  }

  // Visits about `count` nodes, and returns the cursor to go on from. Start at 0.
  template <class Visit>
  uint64_t scan(uint64_t cursor, size_t count, Visit&& visit) const {
    if (size_ == 0 || cursor >= end_cursor) return end_cursor;
    do {
      const Segment& segment = segment_at(cursor);
      const size_t size = segment.nodes.size();
      const uint64_t span = end_cursor >> segment.depth;
      uint64_t end = (cursor | (span - 1)) + 1;
      if (count < size) end = std::min(end, cursor + (span * count / size) + 1);
      const bool whole = end - cursor == span;
      for (const Cell cell : segment.nodes) {
        if (whole || (cell.node->table_hash() >= cursor && cell.node->table_hash() < end)) {
          visit(*cell.node);
        }
      }
      count -= std::min<size_t>(count, (size * (end - cursor) / span) + 1);
      cursor = end;
    } while (count > 0 && cursor < end_cursor);
    return cursor;
  }

  template <class Visit>
  void for_each(Visit&& visit) const {
    scan(0, SIZE_MAX, visit);
  }

  // The node that a random number picks. The table must not be empty.
  Node& pick(uint64_t random) const {
    auto hash = static_cast<uint32_t>(random);
    while (segment_at(hash).nodes.empty()) {
      hash += static_cast<uint32_t>(end_cursor >> segment_at(hash).depth);
    }
    const Nodes& nodes = segment_at(hash).nodes;
    return *std::next(nodes.begin(), static_cast<ptrdiff_t>((random >> 32U) % nodes.size()))->node;
  }

  // Hands about `count` nodes to `dispose`. After this the table can only be dismantled further.
  template <class Dispose>
  void dismantle(size_t count, Dispose&& dispose) {
    const size_t goal = size_ - std::min(size_, count);
    for (; size_ > goal; segments_.pop_back()) {
      const Nodes& nodes = segments_.back().nodes;
      prefetch_all(nodes);
      for (const Cell cell : nodes) dispose(cell.node);
      size_ -= nodes.size();
    }
  }

 private:
  // The nodes that abseil fits in 1,023 slots. Larger segments pause longer, and smaller ones miss
  // the cache more.
  static constexpr size_t segment_capacity = 896;
  // Two segments this small merge. It is far below a half, so that they do not soon split again.
  static constexpr size_t sparse_size = segment_capacity / 8;
  // In bits. Past it a segment grows instead, so that equal hashes cannot blow the directory up.
  static constexpr unsigned max_depth = 24;

  struct Cell {
    mutable Node* node;
  };
  // Looks a name up by its hash alone.
  struct Glance : Name {};
  struct Hash {
    using is_transparent = void;
    // A segment's hashes share their first bits, so the rest are spread out again.
    static size_t spread(uint64_t hash) { return (hash * 0x9E3779B97F4A7C15U) >> 32U; }
    size_t operator()(Cell cell) const { return spread(cell.node->table_hash()); }
    size_t operator()(const Name& name) const { return spread(name.table_hash()); }
  };
  struct Equal {
    using is_transparent = void;
    bool operator()(Cell a, Cell b) const { return a.node == b.node; }
    bool operator()(Cell cell, const Glance& /*name*/) const {
      // Volatile, or the compiler drops a lookup whose answer is not used.
      const char* volatile node = reinterpret_cast<const char*>(cell.node);
      __builtin_prefetch(node);
      __builtin_prefetch(node + 64);
      return true;
    }
    bool operator()(Cell cell, const Name& name) const {
      // The value follows the name, and is wanted next.
      __builtin_prefetch(reinterpret_cast<const char*>(cell.node) + 64);
      __builtin_prefetch(reinterpret_cast<const char*>(cell.node) + 128);
      return cell.node->name() == name.text;
    }
  };
  using Nodes = absl::flat_hash_set<Cell, Hash, Equal, NodeAllocator<Cell>>;
  using Directory = absl::InlinedVector<uint32_t, 4>;
  struct Segment {
    Nodes nodes;
    unsigned depth = 0;  // How many first bits its hashes share.
  };

  static void prefetch_all(const Nodes& nodes) {
    // Volatile, or the compiler drops a call that seems to have no effect.
    for (const Cell cell : nodes) {
      const Node* volatile node = cell.node;
      __builtin_prefetch(node);
    }
  }

  size_t place_of(uint64_t hash) const { return hash >> (32 - depth_); }
  Segment& segment_at(uint64_t hash) { return segments_[directory_[place_of(hash)]]; }
  const Segment& segment_at(uint64_t hash) const { return segments_[directory_[place_of(hash)]]; }

  // Makes the segment with this number serve the hashes that start as `hash` does.
  void install(uint32_t number, uint64_t hash) {
    const size_t width = size_t{1} << (depth_ - segments_[number].depth);
    std::fill_n(&directory_[place_of(hash) & ~(width - 1)], width, number);
  }

  uint32_t unused_segment() {
    if (unused_.empty()) {
      segments_.emplace_back();
      return static_cast<uint32_t>(segments_.size() - 1);
    }
    const uint32_t number = unused_.back();
    unused_.pop_back();
    return number;
  }

  void split(uint32_t hash) {
    const unsigned depth = segment_at(hash).depth;
    if (depth == depth_) {
      Directory doubled(2 * directory_.size());
      for (size_t i = 0; i < doubled.size(); ++i) doubled[i] = directory_[i / 2];
      directory_ = std::move(doubled);
      ++depth_;
    }
    const uint32_t bit = uint32_t{1} << (31 - depth);
    Nodes low;
    Nodes high;
    low.reserve(segment_capacity);
    high.reserve(segment_capacity);
    prefetch_all(segment_at(hash).nodes);
    for (const Cell cell : segment_at(hash).nodes) {
      ((cell.node->table_hash() & bit) != 0 ? high : low).insert(cell);
    }
    const uint32_t added = unused_segment();
    segment_at(hash) = {std::move(low), depth + 1};
    segments_[added] = {std::move(high), depth + 1};
    install(added, hash | bit);
  }

  void merge(uint32_t hash) {
    Segment& one = segment_at(hash);
    const uint32_t other_number = directory_[place_of(hash ^ (end_cursor >> one.depth))];
    Segment& other = segments_[other_number];
    if (other.depth != one.depth || other.nodes.size() > sparse_size) return;
    prefetch_all(one.nodes);
    prefetch_all(other.nodes);
    Nodes both;
    both.reserve(one.nodes.size() + other.nodes.size());
    both.insert(one.nodes.begin(), one.nodes.end());
    both.insert(other.nodes.begin(), other.nodes.end());
    unused_.push_back(other_number);
    one = {std::move(both), one.depth - 1};
    other = {};
    install(directory_[place_of(hash)], hash);
  }

  // Segments' numbers by a hash's first depth_ bits. A shallower segment fills several places.
  Directory directory_;
  // Side by side, so that they stay in the cache. Most tables have one, which costs no miss here.
  absl::InlinedVector<Segment, 1> segments_;
  std::vector<uint32_t> unused_;
  unsigned depth_ = 0;
  size_t size_ = 0;
};

}  // namespace tenure::embedded
