#include "graph/snapshot.h"

#include "layout/elements.h"
#include "layout/limits.h"
#include "layout/slot.h"
#include "values/element.h"

#include <algorithm>
#include <optional>

namespace tenure::engine {
namespace {

// A snapshot reads about this many elements before it knows that it may have them all.
constexpr size_t elements_on_trust = size_t{1} << 20U;
// Elements of each container, however many are read together. Most small ones then need no second
// read.
constexpr size_t smallest_first_page = 16;

// Finds the containers below some slots, then measures them, and only then reads the large ones and
// builds the value: a few containers can stand for more elements than any memory holds.
class Snapshot {
 public:
  Snapshot(Reader& reader, const Node& top, ReadAhead ahead = {})
      : reader_(reader), top_(top), ahead_(ahead) {}

  Value of_top() {
    reader_.want_elements(*top_.record, top_.type);
    if (top_.was_root() && !top_.record->nests.empty()) load_members();
    count(reader_.size(top_));
    const std::span<const Reply> texts = reader_.elements(top_);
    load(top_.type, texts, 1);
    return build(top_);
  }

  std::vector<Value> of_slots(std::span<const Reply> slots) {
    load(Type::list, slots, 0);
    std::vector<Value> values;
    values.reserve(slots.size());
    for (const Reply& slot : slots) values.push_back(build(top_, slot.text()));
    return values;
  }

 private:
  struct Extent {
    size_t elements = 0;
    int height = 0;  // Zero until it is measured.
  };

  struct Child {
    Extent extent;
    bool is_repeated = false;
    std::optional<Value> built;  // Kept only if it is repeated.
  };

  // With a list of members, a tree of any depth loads in one more round trip.
  void load_members() {
    const Reply& page = reader_.want_reply(Op::sscan, reader_.keys().members(top_.id), "0", "COUNT",
                                           Reader::usual_first_page);
    reader_.fetch();
    std::vector<std::string_view> ids;
    for (const Reply& member : page.items()[1].items()) {
      if (is_id(member.text())) ids.push_back(member.text());
    }
    for (const std::string_view id : ids) {
      reader_.want_elements(reader_.want(id), type_of_id(id), first_page(ids.size()));
    }
    reader_.fetch();

    // Each member appears at least once, so their sizes may settle it already.
    std::vector<const Node*> large;
    for (const std::string_view id : ids) {
      const Node* member = reader_.node(id);
      if (member == nullptr || member == &top_ || member->was.root != &top_) continue;
      if (!reader_.has_all_elements(*member)) large.push_back(member);
    }
    large.push_back(&top_);
    for (const Node* node : large) reader_.want_size(*node);
    size_t least = 0;
    for (const Node* node : large) refuse_past_limit(least += reader_.size(*node));
  }

  // For each of so many containers that are read together.
  size_t first_page(size_t containers) const {
    const size_t left = elements_on_trust - std::min(counted_, elements_on_trust);
    return std::clamp(left / containers, smallest_first_page, Reader::usual_first_page);
  }

  // `depth` is the level of the container that has these texts.
  void load(Type type, std::span<const Reply> texts, int depth) {
    std::vector<std::string_view> ids;
    collect_targets(texts, ids);
    if (ids.empty()) return;
    for (int level = 1; !ids.empty(); ++level) {
      if (level > max_depth) throw_too_deep(subject());
      ids = load_level(ids);
    }
    measure(type, texts, depth);
    reader_.load_elements(postponed_);
  }

  // Returns the next level.
  std::vector<std::string_view> load_level(std::span<const std::string_view> ids) {
    ahead_.elements = first_page(ids.size());
    reader_.load_nodes(ids, ahead_);
    std::vector<const Node*> level;
    for (const std::string_view id : ids) {
      const Node* node = reader_.node(id);
      if (node == nullptr) continue;
      const auto [child, is_new] = children_.try_emplace(node);
      child->second.is_repeated = !is_new;
      if (is_new) level.push_back(node);
    }
    for (const Node* node : level) {
      reader_.want_elements(*node->record, node->type, first_page(level.size()));
    }
    for (const Node* node : level) reader_.want_size(*node);
    for (const std::string_view id : ids) {
      if (const Node* node = reader_.node(id)) count(reader_.size(*node));
    }

    // A large container without children can wait until the whole has been measured.
    std::erase_if(level, [&](const Node* node) {
      if (reader_.has_all_elements(*node) || reader_.nests(*node)) return false;
      children_.at(node).extent = {reader_.size(*node), 1};
      postponed_.push_back(node);
      return true;
    });
    reader_.load_elements(level);
    std::vector<std::string_view> next;
    for (const Node* node : level) collect_targets(reader_.elements(*node), next);
    return next;
  }

  Extent measure(Type type, std::span<const Reply> texts, int depth) {
    Extent total{texts.size() / texts_per_element(type), 1};
    for (const Reply& text : texts) {
      const Node* child = reader_.node(target_of(text.text()));
      if (child == nullptr) continue;
      if (depth >= max_depth) throw_too_deep(subject());
      const auto loaded = children_.find(child);
      if (loaded == children_.end()) throw Corruption(cat(subject(), ": its records disagree"));
      Extent& extent = loaded->second.extent;
      if (extent.height == 0) extent = measure(child->type, reader_.elements(*child), depth + 1);
      if (depth + extent.height > max_depth) throw_too_deep(subject());
      total.height = std::max(total.height, extent.height + 1);
      refuse_past_limit(total.elements += extent.elements);
    }
    return total;
  }

  Value build(const Node& container) {
    return assemble(container.type, reader_.elements(container),
                    [&](std::string_view text) { return build(container, text); });
  }

  Value build(const Node& holder, std::string_view text) {
    if (!is_reference(text)) return decode_stored(reader_.space(), holder.was.name, text);
    const Node* node = reader_.node(target_of(text));
    if (node == nullptr) return Value::gone();
    const auto child = children_.find(node);
    const bool was_measured = child != children_.end() && !seemed_childless(holder);
    if (!was_measured) {
      // Unless it changed after its record was read, which the caller finds out.
      throw Corruption(cat(reader_.space().describe(holder.was.name),
                           ": it holds a container, but its record does not say so"));
    }
    if (!child->second.is_repeated) return build(*node);
    if (!child->second.built) child->second.built = build(*node);
    return *child->second.built;
  }

  bool seemed_childless(const Node& node) const {
    const auto child = children_.find(&node);
    return child != children_.end() && child->second.extent.height == 1;
  }

  void count(size_t elements) { refuse_past_limit(counted_ += elements); }

  void refuse_past_limit(size_t elements) const {
    if (elements > max_tree_elements) throw_too_many(subject(), max_tree_elements);
  }

  std::string subject() const { return reader_.space().describe(top_.was.name); }

  Reader& reader_;
  const Node& top_;
  ReadAhead ahead_;
  absl::flat_hash_map<const Node*, Child> children_;
  std::vector<const Node*> postponed_;
  size_t counted_ = 0;  // The snapshot has at least so many elements.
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

Value snapshot_of(Reader& reader, Node& container) { return Snapshot(reader, container).of_top(); }

std::vector<Value> snapshot_slots(Reader& reader, const Node& holder,
                                  std::span<const Reply> slots) {
  return Snapshot(reader, holder).of_slots(slots);
}

Value snapshot_leaving_slot(Reader& reader, const Node& holder, const Reply& slot) {
  return std::move(Snapshot(reader, holder, {.referrers = true}).of_slots({&slot, 1}).front());
}

}  // namespace tenure::engine
