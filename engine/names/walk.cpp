#include "names/walk.h"

#include "handles/elements.h"
#include "handles/slot_errors.h"
#include "values/element.h"

#include <tenure/namespace.h>

#include <algorithm>

namespace tenure::engine {
namespace {

// A value that is being stored can be gone too, and no further try helps then.
constexpr int most_tries = 50;

template <class... Kinds>
bool is_one_of(const Error& error) {
  return (... || (dynamic_cast<const Kinds*>(&error) != nullptr));
}

}  // namespace

Slot::Slot(const Value& container, const Route::Step& step)
    : container_(container), key_(step.key) {
  if (container.type() == Type::dict) {
    if (step.is_text) choose_key(key_.as<std::string>());
  } else if (const auto index = step.is_text ? to_integer(key_.as<std::string>()) : std::nullopt) {
    key_ = *index;
  } else if (key_.type() != Type::integer) {
    throw TypeError(cat(describe(), ": a list takes an integer index"));
  }
}

void Slot::choose_key(const std::string& text) {
  Value other;
  try {
    other = decode_scalar(text);
  } catch (const Corruption&) {
    return;  // It spells no other scalar.
  }
  if (!dict().contains(key_) && dict().contains(other)) key_ = std::move(other);
}

std::string Slot::describe() const { return describe_slot(*container_.live()->handle, key_); }

Value Slot::get() const { return is_list() ? list().get(index()) : dict().get(key_); }

Value Slot::presume() const {
  Handle& holder = *container_.live()->handle;
  std::optional<Value> value =
      presume_slot(holder, container_.type(), is_list() ? cat(index()) : encode_scalar(key_));
  if (value) return std::move(*value);
  if (is_list()) throw_no_index(holder, index());
  throw_no_key(holder, key_);
}

void Slot::set(const Value& value) const {
  is_list() ? list().set(index(), value) : dict().set(key_, value);
}

bool Slot::erase() const {
  if (!is_list()) return dict().erase(key_);
  try {
    list().erase(index());
    return true;
  } catch (const NotFound&) {
    return false;
  }
}

int64_t Slot::increment(int64_t by) const {
  if (is_list()) throw TypeError(cat(describe(), ": a list's element cannot be incremented"));
  return dict().increment(key_, by);
}

Value start_of(const Route& route) {
  return route.container.is_live() ? route.container : Namespace(route.space).get(route.name);
}

std::shared_ptr<Handle> container_in(const Route& route, const Value& value,
                                     std::optional<Type> type) {
  if (value.is_live() && value.type() == type.value_or(value.type())) return value.live()->handle;
  std::string where = route.space->describe(route.name);
  for (const Route::Step& step : route.steps) where += describe_step(step.key);
  if (!type && !value.is_gone()) {
    throw TypeError(cat(where, " is a scalar inside a container, not an object"));
  }
  return live_container(value, type.value_or(Type::gone), where);
}

Slot Walk::last_slot() {
  Value value = start_of(route_);
  std::optional<Slot> slot;
  for (const Route::Step& step : route_.steps) {
    if (slot) value = pass(*slot);
    if (value.type() != Type::list && value.type() != Type::dict) {
      const std::string where = slot ? slot->describe() : route_.space->describe(route_.name);
      if (value.is_gone()) throw NotFound(cat(where, " has expired"));
      throw TypeError(cat(where, " is of type ", type_name(value.type()), ", not a list or dict"));
    }
    slot = Slot(value, step);
  }
  return *slot;
}

List Walk::list() {
  const Value value = route_.steps.empty() ? start_of(route_) : pass(last_slot());
  return List(container_in(route_, value, Type::list));
}

Value Walk::pass(const Slot& slot) {
  if (earlier_tries_ > 0) return slot.get();
  Value value = slot.presume();
  if (value.is_live()) presumed_.push_back(value.live()->handle);
  return value;
}

bool Walk::is_worth_repeating(const Error& error) const {
  if (is_one_of<ObjectGone>(error)) {
    const Value& start = route_.container;
    return (!start.is_live() || start.as<Object>().exists()) && earlier_tries_ + 1 < most_tries;
  }
  if (is_one_of<NotFound>(error)) {
    // It may be about another container than it says.
    return std::ranges::any_of(presumed_, [](const std::shared_ptr<Handle>& handle) {
      return handle->binding()->name != handle->name();
    });
  }
  // A call that was turned down for what it asked may name a presumed container by its id.
  return !presumed_.empty() &&
         is_one_of<TypeError, InvalidArgument, LimitExceeded, LifecycleError, CyclicReference>(
             error);
}

}  // namespace tenure::engine
