#include "handles/binding.h"

#include "layout/names.h"

namespace tenure::engine {

Binding Binding::of_root(const Keys& keys, std::string_view name, std::string_view head,
                         bool nests) {
  const Head parsed = Head::parse(head);
  Binding binding{.id = std::string(parsed.id),
                  .name = std::string(name),
                  .self = {keys.record(name), std::string(head)},
                  .policy = parsed.policy,
                  .nests = nests};
  if (!parsed.id.empty()) {
    binding.type = type_of_id(parsed.id);
    binding.elements_key = keys.elements(name);
  }
  return binding;
}

Binding Binding::sibling(const Keys& keys, std::string_view member, std::string_view head,
                         bool member_nests) const {
  return {.type = type_of_id(member),
          .id = std::string(member),
          .name = std::string(member),
          .elements_key = keys.elements(member),
          .self = {keys.record(member), std::string(head)},
          .root = tree(),
          .root_elements_key = is_root() ? elements_key : root_elements_key,
          .policy = policy,
          .nests = member_nests};
}

Binding Binding::of(const Keys& keys, const Node& node, const Record* alias) {
  const Record& top = *node.was.root->record;
  Binding binding = of_root(keys, top.name, top.head_text, !top.nests.empty());
  if (!node.was_root()) {
    binding = binding.sibling(keys, node.id, node.record->head_text, !node.record->nests.empty());
  }
  if (binding.needs_deadline()) binding.deadline = top.deadline;
  if (alias != nullptr) binding.alias = {std::string(alias->key), std::string(alias->head_text)};
  return binding;
}

void Binding::guard(Batch& batch) const {
  // Among many handles these are cache misses, which can overlap.
  for (const std::string* key : {&elements_key, &self.key, &root.key, &root_elements_key}) {
    __builtin_prefetch(key->data());
    __builtin_prefetch(key->data() + key->size());
  }
  for (const Claim* claim : {&alias, &self, &root}) {
    if (claim->key.empty()) continue;
    batch.guard(expect::equals(claim->head), Op::hget, Borrowed{claim->key}, Borrowed{field::head});
  }
}

void Binding::mark_changed(Batch& batch) const {
  stamp_change(batch, self.key, type);
  const DeadlineUpdate update = deadline_update(*this, policy);
  if (update == DeadlineUpdate::restart) {
    Deadline::starting(policy).apply_to_root(batch, tree().key,
                                             is_root() ? elements_key : root_elements_key);
  } else if (update == DeadlineUpdate::reapply) {
    Deadline::at(deadline).apply_to_root(batch, self.key, elements_key);
  }
}

}  // namespace tenure::engine
