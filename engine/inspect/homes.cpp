#include "inspect/homes.h"

#include "graph/snapshot.h"
#include "layout/elements.h"
#include "layout/limits.h"
#include "layout/slot.h"

#include <algorithm>

namespace tenure::engine {
namespace {

constexpr size_t slots_searched = 256;

}  // namespace

std::optional<std::string> step_to(Type container, const Value& key) {
  if (container == Type::list) return cat(key.as<int64_t>());
  if (key.type() == Type::string) return key.as<std::string>();
  return std::nullopt;
}

void Homes::load(std::vector<const Node*> level) {
  for (int height = 0; height < max_depth && !level.empty(); ++height) {
    std::vector<std::string_view> ids;
    for (const Node* node : level) {
      if (is_id(node->was.owner)) ids.push_back(node->was.owner);
    }
    reader_.load_nodes(ids);
    level.clear();
    for (const std::string_view id : ids) {
      const Node* owner = reader_.node(id);
      if (owner == nullptr || !searched_.emplace(id, owner).second) continue;
      reader_.want_elements(*owner->record, owner->type, slots_searched);
      level.push_back(owner);
    }
    reader_.fetch();
    for (const Node* owner : level) note_steps(*owner);
  }
}

void Homes::note_steps(const Node& owner) {
  if (owner.type == Type::set) return;
  const bool is_list = owner.type == Type::list;
  const Reply& page = *owner.record->first_page;
  const std::span<const Reply> texts = is_list ? page.items() : page.items()[1].items();
  const size_t width = texts_per_element(owner.type);
  for (size_t slot = width - 1; slot < texts.size(); slot += width) {
    const std::string_view child = target_of(texts[slot].text());
    if (child.empty()) continue;
    const Value key = is_list
                          ? Value(slot)
                          : decode_stored(reader_.space(), owner.was.name, texts[slot - 1].text());
    if (auto step = step_to(owner.type, key)) steps_.try_emplace({owner.id, child}, *step);
  }
}

Uri Homes::of(const Node& node) const {
  Uri home{reader_.space().domain_name(), reader_.space().name(), ""};
  const Node* top = &node;
  for (auto step = steps_.end(); (step = steps_.find({top->was.owner, top->id})) != steps_.end();) {
    const Node* owner = searched_.at(top->was.owner);
    // Reads from different times could make a cycle.
    if (owner->was.depth >= top->was.depth || std::ssize(home.steps) == max_depth) break;
    home.steps.push_back(step->second);
    top = owner;
  }
  home.name = top->was.name;
  std::ranges::reverse(home.steps);
  return home;
}

}  // namespace tenure::engine
