#include "layout/names.h"
#include "names/walk.h"

#include <tenure/namespace.h>

namespace tenure {

using namespace engine;

namespace {

Namespace namespace_of(const Route& route) { return Namespace(route.space); }

bool is_name(const Route& route) { return route.steps.empty() && !route.container.is_live(); }

Value value_at(const Route& route) {
  if (route.steps.empty()) return start_of(route);
  return along(route, [](Walk& walk) { return walk.last_slot().get(); });
}

std::shared_ptr<Handle> container_at(const Route& route, std::optional<Type> type) {
  return container_in(route, value_at(route), type);
}

void refuse_policy(const Route& route, const std::optional<Policy>& policy) {
  if (!policy) return;
  throw LifecyclePermission(
      cat("an element has the lifetime of its owner, ", route.space->describe(route.name)));
}

std::unique_ptr<Route> route_into(const Value& container, const Value& key) {
  const Handle& handle = *container.live()->handle;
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
    check_object_name(route_->name);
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
  return Object(container_at(*route_, any_type));
}

List Path::list() && { return List(container_at(*route_, Type::list)); }

Dict Path::dict() && { return Dict(container_at(*route_, Type::dict)); }

Set Path::set_of() && { return Set(container_at(*route_, Type::set)); }

}  // namespace tenure
