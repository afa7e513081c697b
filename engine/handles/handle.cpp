#include "handles/handle.h"

#include "graph/live.h"

#include <thread>

namespace tenure::engine {
namespace {

std::string kind_name(Type type) {
  return type == any_scalar ? "a scalar" : cat("a ", type_name(type));
}

const Record* as_alias(const Record& record) {
  return record.is(Head::Kind::alias) ? &record : nullptr;
}

bool describes(const Binding& binding, const Node& node, const Record* alias) {
  const Record& top = *node.was.root->record;
  return binding.self.head == node.record->head_text && binding.name == node.was.name &&
         binding.tree().head == top.head_text && binding.nests == !node.record->nests.empty() &&
         binding.alias.head == (alias != nullptr ? alias->head_text : "") &&
         (!binding.needs_deadline() || binding.deadline == top.deadline);
}

}  // namespace

void throw_gone(const Space& space, std::string_view name) {
  throw ObjectGone(cat(space.describe(name), " was deleted or has expired"));
}

void throw_wrong_type(const Space& space, std::string_view name, Type actual, Type wanted) {
  throw TypeError(
      cat(space.describe(name), " is ", kind_name(actual), ", not ", kind_name(wanted)));
}

Handle::Handle(std::shared_ptr<Space> space, std::string_view name, Follows follows,
               Binding binding)
    : space_(std::move(space)),
      name_(name),
      id_(follows == Follows::id ? binding.id : ""),
      first_(std::move(binding)) {}

std::unique_lock<std::mutex> Handle::try_to_lock() {
  // A forked child may inherit the mutex locked. The binding is only a cache, so it goes without.
  constexpr int most_tries = 10'000;
  std::unique_lock lock(mutex_, std::try_to_lock);
  for (int tries = 0; !lock && tries < most_tries; ++tries) {
    std::this_thread::yield();
    if (lock.try_lock()) break;
  }
  return lock;
}

std::shared_ptr<const Binding> Handle::remembered() {
  if (!has_later_.load(std::memory_order_acquire)) return {std::shared_ptr<void>(), &first_};
  const auto lock = try_to_lock();
  return lock ? later_ : nullptr;
}

void Handle::remember(std::shared_ptr<const Binding> binding) {
  if (const auto lock = try_to_lock()) {
    later_.swap(binding);
    has_later_.store(true, std::memory_order_release);
  }
}

std::shared_ptr<const Binding> Handle::binding() {
  std::shared_ptr<const Binding> binding = remembered();
  if (binding == nullptr) binding = look();
  return binding;
}

std::shared_ptr<const Binding> Handle::look() {
  std::shared_ptr<const Binding> binding;
  transact(any_type, [&](Transaction& txn, Node& node) {
    const Record* alias = follows_name() ? as_alias(txn.record(name_)) : nullptr;
    binding = std::make_shared<const Binding>(Binding::of(space_->keys(), node, alias));
    // Throws, for a record that has lost its deadline.
    if (binding->needs_deadline() && binding->deadline < 0) txn.stored_deadline(node);
  });
  return binding;
}

void Handle::want(Reader& reader) {
  reader.want(follows_name() ? name_ : id_);
  const std::shared_ptr<const Binding> known = remembered();
  if (known == nullptr) return;
  if (!known->alias.key.empty()) reader.want(known->id);
  reader.want(known->name);
  if (!known->is_root()) reader.want(Head::parse(known->self.head).name);
}

Node* Handle::find(Reader& reader) {
  want(reader);
  Node* node = follows_name() ? reader.named(name_) : reader.node(id_);
  if (node == nullptr) return nullptr;
  const Record* alias = follows_name() ? as_alias(reader.record(name_)) : nullptr;
  const std::shared_ptr<const Binding> known = remembered();
  if (known != nullptr && !describes(*known, *node, alias)) {
    remember(std::make_shared<const Binding>(Binding::of(space_->keys(), *node, alias)));
  }
  return node;
}

Node& Handle::resolve(Reader& reader, std::optional<Type> type) {
  Node* node = find(reader);
  if (node == nullptr) throw_gone(*space_, name_);
  if (type && node->type != *type) throw_wrong_type(*space_, name_, node->type, *type);
  return *node;
}

void Handle::transact(std::optional<Type> type, absl::FunctionRef<void(Transaction&, Node&)> body) {
  engine::transact(*space_, name_, [&](Transaction& txn) { body(txn, resolve(txn, type)); });
}

Value live_value(std::shared_ptr<Handle> handle, Type type) {
  return Value(detail::Live{std::move(handle), type});
}

std::shared_ptr<Handle> handle_to(const std::shared_ptr<Space>& space, const Node& node) {
  return std::make_shared<Handle>(space, node.was.name, Handle::Follows::id,
                                  Binding::of(space->keys(), node, nullptr));
}

std::shared_ptr<Handle> handle_to(const std::shared_ptr<Space>& space, const Record& named,
                                  const Node& node) {
  return std::make_shared<Handle>(space, named.name, Handle::Follows::name,
                                  Binding::of(space->keys(), node, as_alias(named)));
}

void want_live(Reader& reader, const detail::Live& live) {
  if (live.handle->space().is_same_as(reader.space())) live.handle->want(reader);
}

Node& resolve_live(Reader& reader, const detail::Live& live) {
  Handle& handle = *live.handle;
  const Space& here = reader.space();
  if (handle.space().is_same_as(here)) return handle.resolve(reader, live.type);
  // Another Store may lead to the same data. Ids are random, so finding the id here proves that.
  if (handle.space().keys().prefix() == here.keys().prefix()) {
    Node* node = reader.node(reader.keep(handle.look()->id));
    if (node != nullptr && node->type == live.type) return *node;
  }
  throw InvalidArgument(cat(handle.space().uri(handle.name()), " is outside this namespace (",
                            here.name(), "), and a reference never leaves its own. ",
                            "Store a snapshot() of it"));
}

}  // namespace tenure::engine

namespace tenure::detail {

bool same_object(const Live& left, const Live& right) {
  if (left.handle == right.handle) return true;
  try {
    const auto first = left.handle->look();
    const auto second = right.handle->look();
    if (first->is_container() || second->is_container()) return first->id == second->id;
    return first->name == second->name && left.handle->space().is_same_as(right.handle->space());
  } catch (const ObjectGone&) {
    return false;
  }
}

}  // namespace tenure::detail
