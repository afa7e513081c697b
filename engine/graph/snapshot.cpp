#include "graph/snapshot.h"

#include "layout/elements.h"
#include "layout/limits.h"
#include "layout/slot.h"
#include "values/element.h"

#include <algorithm>

namespace tenure::engine {
namespace {

// Loads everything below some slots, then measures it, and only then builds it: a few shared
// containers can stand for more elements than any memory holds.
class Snapshot {
 public:
  Snapshot(Reader& reader, const Node& top) : reader_(reader), top_(top) {}

  void load(std::span<const Reply> slots) {
    std::vector<std::string_view> ids;
    collect_targets(slots, ids);
    size_t loaded = 0;
    for (int depth = 1; !ids.empty(); ++depth) {
      if (depth > max_depth) throw_too_deep(subject());
      reader_.load_nodes(ids);
      std::vector<Node*> level;
      for (const std::string_view id : ids) {
        Node* node = reader_.node(id);
        if (node == nullptr || !extents_.try_emplace(node).second) continue;
        reader_.want_elements(*node->record, node->type);
        level.push_back(node);
      }
      ids.clear();
      for (const Node* node : level) {
        const std::span<const Reply> texts = reader_.elements(*node);
        loaded += texts.size() / texts_per_element(node->type);
        if (loaded > max_tree_elements) throw_too_many(subject(), max_tree_elements);
        collect_targets(texts, ids);
      }
    }
  }

  struct Extent {
    size_t elements = 0;
    int height = 0;  // Zero until it is measured.
  };

  // `depth` is the level of the container that has these texts.
  Extent measure(Type type, std::span<const Reply> texts, int depth) {
    Extent total{texts.size() / texts_per_element(type), 1};
    for (const Reply& text : texts) {
      const Node* child = reader_.node(target_of(text.text()));
      if (child == nullptr) continue;
      if (depth >= max_depth) throw_too_deep(subject());
      Extent& extent = extents_.at(child);
      if (extent.height == 0) extent = measure(child->type, reader_.elements(*child), depth + 1);
      if (depth + extent.height > max_depth) throw_too_deep(subject());
      total.height = std::max(total.height, extent.height + 1);
      total.elements += extent.elements;
      if (total.elements > max_tree_elements) throw_too_many(subject(), max_tree_elements);
    }
    return total;
  }

  Value build(const Node& container) {
    return assemble(container.type, reader_.elements(container),
                    [&](std::string_view text) { return build(container, text); });
  }

  Value build(const Node& holder, std::string_view text) {
    if (!is_reference(text)) return decode_stored(reader_.space(), holder.was.name, text);
    const Node* child = reader_.node(target_of(text));
    return child != nullptr ? build(*child) : Value::gone();
  }

 private:
  std::string subject() const { return reader_.space().describe(top_.was.name); }

  Reader& reader_;
  const Node& top_;
  absl::flat_hash_map<const Node*, Extent> extents_;
};

}  // namespace

Value decode_stored(const Space& space, std::string_view object, std::string_view text) {
  try {
    return decode_scalar(text);
  } catch (const Corruption& error) {
    throw Corruption(cat(space.describe(object), ": ", error.what()));
  }
}

Value assemble(Type type, std::span<const Reply> texts,
               absl::FunctionRef<Value(std::string_view)> decode) {
  const auto decode_key = [&](const Reply& text) {
    Value key = decode(text.text());
    if (!key.is_scalar()) throw Corruption("a stored key or member is not a scalar");
    return key;
  };
  if (type == Type::dict) {
    std::vector<std::pair<Value, Value>> items;
    items.reserve(texts.size() / 2);
    for (size_t i = 0; i + 1 < texts.size(); i += 2) {
      items.emplace_back(decode_key(texts[i]), decode(texts[i + 1].text()));
    }
    return Map(std::move(items));
  }
  std::vector<Value> values;
  values.reserve(texts.size());
  for (const Reply& text : texts) {
    values.push_back(type == Type::set ? decode_key(text) : decode(text.text()));
  }
  if (type == Type::set) return ValueSet(std::move(values));
  return Array(std::move(values));
}

Value snapshot_of(Reader& reader, Node& container) {
  reader.limit_size(container, max_tree_elements);
  reader.want_elements(*container.record, container.type);
  if (container.was_root() && !container.record->nests.empty()) {
    // With the list of members, a tree of any depth loads in one more round trip.
    const Reply& members = reader.want_reply(Op::smembers, reader.keys().members(container.id));
    reader.fetch();
    for (const Reply& member : members.items()) {
      const std::string_view id = member.text();
      if (is_id(id)) reader.want_elements(reader.want(id), type_of_id(id));
    }
  }
  reader.fetch();
  const std::span<const Reply> texts = reader.elements(container);
  Snapshot snapshot(reader, container);
  snapshot.load(texts);
  snapshot.measure(container.type, texts, 1);
  return snapshot.build(container);
}

std::vector<Value> snapshot_slots(Reader& reader, const Node& holder,
                                  std::span<const Reply> slots) {
  Snapshot snapshot(reader, holder);
  snapshot.load(slots);
  snapshot.measure(Type::list, slots, 0);
  std::vector<Value> values;
  values.reserve(slots.size());
  for (const Reply& slot : slots) values.push_back(snapshot.build(holder, slot.text()));
  return values;
}

}  // namespace tenure::engine
