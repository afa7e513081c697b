#include "graph/reader.h"
#include "inspect/descriptions.h"
#include "inspect/entries.h"
#include "layout/limits.h"
#include "layout/names.h"

#include <tenure/inspect.h>

#include <algorithm>

namespace tenure {

Inspector::Inspector(const Domain& domain, std::string_view namespace_name,
                     const InspectOptions& options)
    : space_(std::make_shared<engine::Space>(domain.store(), domain.name(),
                                             domain.get_namespace(namespace_name).name())),
      options_(options) {}

std::optional<Description> Inspector::describe(std::string_view name) const {
  std::optional<Description> found;
  const std::string only(name);
  describe_each({&only, 1}, [&](const Description& description) { found = description; });
  return found;
}

void Inspector::describe_each(std::span<const std::string> names, const Visit& visit) const {
  while (!names.empty()) {
    const size_t count = std::min(names.size(), engine::descriptions_per_page);
    std::vector<std::string_view> page;
    for (const std::string& name : names.first(count)) {
      if (engine::can_look_up(name) || engine::is_id(name)) page.push_back(name);
    }
    for (const auto& found : engine::describe_objects(*space_, page, {options_.most_referrers})) {
      if (found) visit(*found);
    }
    names = names.subspan(count);
  }
}

void Inspector::describe_entries(const Description& container, size_t limit,
                                 const Visit& visit) const {
  engine::describe_entries(*space_, container, limit, options_, visit);
}

std::vector<Description> Inspector::describe_owners(const Description& object) const {
  engine::Reader reader(*space_, object.canonical_name, engine::Reader::Guards::off);
  std::vector<std::string> names;
  const engine::Node* node = object.owner.empty() ? nullptr : reader.named(object.canonical_name);
  while (node != nullptr) {
    const engine::Node* owner = reader.node(node->was.owner);
    // Reads from different times could make a cycle.
    if (owner == nullptr || owner->was.depth >= node->was.depth) break;
    names.emplace_back(owner->was.name);
    node = owner;
  }
  std::ranges::reverse(names);
  std::vector<Description> owners;
  describe_each(names, [&](const Description& owner) {
    Description& kept = owners.emplace_back(owner);
    // Past the depth of any write, paths would take far more memory than the objects.
    if (owners.size() + engine::max_depth < names.size()) {
      kept.home = Uri{space_->domain_name(), space_->name(), owner.canonical_name};
    }
  });
  return owners;
}

}  // namespace tenure
