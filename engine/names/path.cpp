#include "handles/elements.h"
#include "handles/list_slots.h"
#include "layout/names.h"
#include "names/route.h"
#include "values/element.h"

#include <tenure/namespace.h>

#include <algorithm>

namespace tenure {

using engine::cat;
using engine::Route;

namespace {

// A slot of a live list or dict.
class Slot {
 public:
  Slot(const Value& container, const Route::Step& step) : container_(container), key_(step.key) {
    if (container.type() == Type::dict) {
      if (step.is_text) choose_key(key_.as<std::string>());
    } else if (const auto index =
                   step.is_text ? engine::to_integer(key_.as<std::string>()) : std::nullopt) {
      key_ = *index;
    } else if (key_.type() != Type::integer) {
      throw TypeError(cat(describe(), ": a list takes an integer index"));
    }
  }

  std::string describe() const { return engine::describe_slot(*container_.live()->handle, key_); }

  std::optional<Value> find() const { return is_list() ? list().find(index()) : dict().find(key_); }
  Value get() const { return is_list() ? list().get(index()) : dict().get(key_); }
  // As get(), but see engine::presume_slot.
  Value presume() const {
    engine::Handle& holder = *container_.live()->handle;
    std::optional<Value> value =
        is_list() ? engine::presume_slot(holder, Type::list, Op::lindex, cat(index()))
                  : engine::presume_slot(holder, Type::dict, Op::hget, engine::encode_scalar(key_));
    if (value) return std::move(*value);
    if (is_list()) engine::throw_no_index(holder.space(), holder.name(), index());
    engine::throw_no_key(holder, key_);
  }
  void set(const Value& value) const {
    is_list() ? list().set(index(), value) : dict().set(key_, value);
  }

  bool erase() const {
    if (!is_list()) return dict().erase(key_);
    try {
      list().erase(index());
      return true;
    } catch (const NotFound&) {
      return false;
    }
  }

  int64_t increment(int64_t by) const {
    if (is_list()) throw TypeError(cat(describe(), ": a list's element cannot be incremented"));
    return dict().increment(key_, by);
  }

 private:
  bool is_list() const { return container_.type() == Type::list; }
  List list() const { return container_.as<List>(); }
  Dict dict() const { return container_.as<Dict>(); }
  int64_t index() const { return key_.as<int64_t>(); }

  void choose_key(const std::string& text) {
    Value other;
    try {
      other = engine::decode_scalar(text);
    } catch (const Corruption&) {
      return;  // It spells no other scalar.
    }
    if (!dict().contains(key_) && dict().contains(other)) key_ = std::move(other);
  }

  Value container_;
  Value key_;
};

Namespace namespace_of(const Route& route) { return Namespace(route.space); }

bool is_name(const Route& route) { return route.steps.empty() && !route.container.is_live(); }

Value start_of(const Route& route) {
  return route.container.is_live() ? route.container : namespace_of(route).get(route.name);
}

// `value` is what the route leads to.
std::shared_ptr<engine::Handle> container_in(const Route& route, const Value& value,
                                             std::optional<Type> type) {
  if (value.is_live() && value.type() == type.value_or(value.type())) return value.live()->handle;
  std::string where = route.space->describe(route.name);
  for (const Route::Step& step : route.steps) where += engine::describe_step(step.key);
  if (!type && !value.is_gone())
    throw TypeError(cat(where, " is a scalar inside a container, not an object"));
  return engine::nested(value, type.value_or(Type::gone), where);
}

// One try at following a route. A hasty one takes a round trip for each step rather than two,
// because it leaves it to the next call to find out whether a container is where it is presumed.
class Walk {
 public:
  enum class Pace : uint8_t { hasty, careful };

  Walk(const Route& route, Pace pace) : route_(route), pace_(pace) {}

  // The last step's slot. Throws NotFound, TypeError or ObjectGone for a step before it.
  Slot last_slot() {
    Value value = start_of(route_);
    std::optional<Slot> slot;
    for (const Route::Step& step : route_.steps) {
      if (slot) value = pass(*slot);
      if (value.type() != Type::list && value.type() != Type::dict) {
        const std::string where = slot ? slot->describe() : route_.space->describe(route_.name);
        if (value.is_gone()) throw NotFound(cat(where, " has expired"));
        throw TypeError(
            cat(where, " is of type ", type_name(value.type()), ", not a list or dict"));
      }
      slot = Slot(value, step);
    }
    return *slot;
  }

  // For a call that follows at once.
  List list() {
    return List(container_in(route_, route_.steps.empty() ? start_of(route_) : pass(last_slot()),
                             Type::list));
  }

  // Whether an error may be about another container than it says.
  bool was_misled() const {
    return std::ranges::any_of(presumed_, [](const std::shared_ptr<engine::Handle>& handle) {
      return handle->binding()->name != handle->name();
    });
  }
  bool has_presumed() const { return !presumed_.empty(); }

 private:
  Value pass(const Slot& slot) {
    if (pace_ == Pace::careful) return slot.get();
    Value value = slot.presume();
    if (value.is_live()) presumed_.push_back(value.live()->handle);
    return value;
  }

  const Route& route_;
  Pace pace_;
  std::vector<std::shared_ptr<engine::Handle>> presumed_;
};

template <class... Kinds>
bool is_one_of(const Error& error) {
  return (... || (dynamic_cast<const Kinds*>(&error) != nullptr));
}

// Whether the call was turned down for what it asked, before it wrote anything.
bool is_refusal(const Error& error) {
  return is_one_of<TypeError, InvalidArgument, LimitExceeded, LifecycleError, CyclicReference>(
      error);
}

// A container on the way may be replaced between two steps, or not be as presumed. The place is
// then looked for again. None of these errors leaves anything written.
template <class Action>
auto along(const Route& route, const Action& action) {
  // A value that is being stored can be gone too, and no further try helps then.
  constexpr int most_tries = 50;
  for (int tries = 1;; ++tries) {
    Walk walk(route, tries == 1 ? Walk::Pace::hasty : Walk::Pace::careful);
    try {
      return action(walk);
    } catch (const ObjectGone&) {
      const bool start_is_gone =
          route.container.is_live() && !route.container.as<Object>().exists();
      if (start_is_gone || tries == most_tries) throw;
    } catch (const NotFound&) {
      if (!walk.was_misled()) throw;
    } catch (const Error& error) {
      // It may name a presumed container by its id.
      if (!walk.has_presumed() || !is_refusal(error)) throw;
    }
  }
}

Value value_at(const Route& route) {
  if (route.steps.empty()) return start_of(route);
  return along(route, [](Walk& walk) { return walk.last_slot().get(); });
}

std::shared_ptr<engine::Handle> container_at(const Route& route, std::optional<Type> type) {
  return container_in(route, value_at(route), type);
}

void refuse_policy(const Route& route, const std::optional<Policy>& policy) {
  if (!policy) return;
  throw LifecyclePermission(
      cat("an element has the lifetime of its owner, ", route.space->describe(route.name)));
}

std::unique_ptr<Route> route_into(const Value& container, const Value& key) {
  const engine::Handle& handle = *container.live()->handle;
  return std::make_unique<Route>(Route{handle.shared_space(), handle.name(), container, {{key}}});
}

}  // namespace

Path Namespace::operator[](std::string_view name) const {
  return Path(std::make_unique<Route>(Route{space_, std::string(name)}));
}

Path List::operator[](int64_t index) const { return Path(route_into(*this, index)); }

Path Dict::operator[](const Value& key) const { return Path(route_into(*this, key)); }

Path::Path(std::unique_ptr<Route> route) : route_(std::move(route)) {}

Path::~Path() = default;

Path Path::operator[](const Value& key_or_index) && {
  route_->steps.push_back({key_or_index});
  return Path(std::move(route_));
}

void Path::operator=(const Value& value) && { std::move(*this).set(value); }

void Path::operator=(Path&& other) && { std::move(*this).set(std::move(other).get()); }

void Path::set(const Value& value, const std::optional<Policy>& policy) && {
  if (route_->steps.empty()) return namespace_of(*route_).set(route_->name, value, policy);
  refuse_policy(*route_, policy);
  along(*route_, [&](Walk& walk) { walk.last_slot().set(value); });
}

Value Path::get() && { return value_at(*route_); }

std::optional<Value> Path::find() && {
  if (is_name(*route_)) return namespace_of(*route_).find(route_->name);
  try {
    return value_at(*route_);
  } catch (const NotFound&) {
    return std::nullopt;
  }
}

bool Path::exists() && {
  if (is_name(*route_)) return namespace_of(*route_).contains(route_->name);
  return std::move(*this).find().has_value();
}

Value Path::snapshot() && {
  return along(*route_, [&](Walk&) {
    Value value = value_at(*route_);
    return value.is_live() ? value.as<Object>().snapshot() : value;
  });
}

bool Path::erase() && {
  if (route_->steps.empty()) {
    engine::check_object_name(route_->name);
    return namespace_of(*route_).erase(route_->name);
  }
  return along(*route_, [&](Walk& walk) { return walk.last_slot().erase(); });
}

int64_t Path::increment(int64_t by, const std::optional<Policy>& policy) && {
  if (route_->steps.empty()) return namespace_of(*route_).increment(route_->name, by, policy);
  refuse_policy(*route_, policy);
  return along(*route_, [&](Walk& walk) { return walk.last_slot().increment(by); });
}

size_t Path::push_back(const Value& value) && {
  return along(*route_, [&](Walk& walk) { return walk.list().push_back(value); });
}

size_t Path::push_front(const Value& value) && {
  return along(*route_, [&](Walk& walk) { return walk.list().push_front(value); });
}

std::optional<Value> Path::pop_back() && {
  return along(*route_, [&](Walk& walk) { return walk.list().pop_back(); });
}

std::optional<Value> Path::pop_front() && {
  return along(*route_, [&](Walk& walk) { return walk.list().pop_front(); });
}

Object Path::object() && {
  if (is_name(*route_)) return namespace_of(*route_).object(route_->name);
  return Object(container_at(*route_, std::nullopt));
}

List Path::list() && { return List(container_at(*route_, Type::list)); }

Dict Path::dict() && { return Dict(container_at(*route_, Type::dict)); }

Set Path::set_of() && { return Set(container_at(*route_, Type::set)); }

}  // namespace tenure
