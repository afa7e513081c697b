// Calls on namespaces and paths, each beside what it means in the model.

#include <algorithm>

#include "driver.h"

namespace tenure::test {

Value Driver::increment_name(const std::string& name, int by, const std::optional<Policy>& policy) {
  const Id id = model_.find(name);
  if (id == 0) {
    model_.assign(name, by, policy);
    return by;
  }
  if (model_.nodes[id].type != Type::integer) refuse("TypeError");
  model_.update(id, model_.nodes[id].scalar.as<int64_t>() + by);
  return model_.read(id);
}

void Driver::write_name() {
  const std::string name = any_name();
  const Id id = model_.find(name);
  const int kind = below(14);
  const Value value = kind == 0 ? any_plain() : any_value();
  const std::optional<Policy> policy = value.is_live() ? std::nullopt : maybe_policy();
  const auto assign_if_absent = [&] {
    if (id == 0) model_.assign(name, value, policy);
    return id == 0;
  };
  switch (kind) {
    case 0: {
      Value given;
      const auto change = [&](const std::optional<Value>& old) {
        given = seen(old);
        return Value(value);
      };
      return both(
          words("update", name, value),
          [&] {
            const Value result = ns_->update(name, change, policy);
            return Array{given, result};
          },
          [&] {
            const Value old = id == 0 ? none : model_.snapshot(id);
            if (model_.is_alias(name) && value.type() != model_.nodes[id].type) refuse("TypeError");
            if (!assign_if_absent()) model_.update(id, value);
            return Array{old, value};
          });
    }
    case 1:
      return both(
          words("set_if_absent", name, value),
          [&] { return ns_->set_if_absent(name, value, policy); }, assign_if_absent);
    case 2:
      return both(
          words("get_or_create", name, value),
          [&] { return seen(ns_->get_or_create(name, value, policy)); },
          [&] {
            assign_if_absent();
            return model_.read(model_.find(name));
          });
    case 3:
      return both(
          words("increment", name), [&] { return ns_->increment(name, 2, policy); },
          [&] { return increment_name(name, 2, policy); });
    case 4:
      return both(
          words("erase", name), [&] { return ns_->erase(name); },
          [&] { return model_.erase_name(name); });
    case 5:
      return both(
          words("pop", name), [&] { return seen(ns_->pop(name)); },
          [&] { return model_.erase_name(name) ? model_.snapshot(id) : none; });
    case 6: {
      const std::string other = any_name();
      const Value second = any_value(2, /*with_handles=*/!policy);
      return both(
          words("set_many", name, value, other, second),
          [&] { ns_->set_many({{name, value}, {other, second}}, policy); },
          [&] {
            if (name == other) refuse("InvalidArgument");
            model_.assign(name, value, policy);
            model_.assign(other, second, policy);
          });
    }
    default:
      return both(
          words("set", name, value), [&] { ns_->set(name, value, policy); },
          [&] { model_.assign(name, value, policy); });
  }
}

void Driver::read_name() {
  const std::string name = any_name();
  const Id id = model_.find(name);
  const Value wanted = id == 0 ? none : model_.read(id);
  switch (below(4)) {
    case 0:
      return both(
          words("get", name), [&] { return seen(ns_->get(name)); },
          [&] {
            if (id == 0) refuse("NotFound");
            return Value(wanted);
          });
    case 1:
      return both(
          words("find, get_many, contains", name),
          [&] {
            return Array{seen(ns_->find(name)), seen(ns_->get_many({"z", name})[1]),
                         ns_->contains(name)};
          },
          [&] { return Array{wanted, wanted, id != 0}; });
    case 2:
      return both(
          words("list", name), [&] { return ns_->list(name).is_reference(); },
          [&] {
            if (id == 0) refuse("NotFound");
            if (model_.nodes[id].type != Type::list) refuse("TypeError");
            return model_.is_alias(name);
          });
    default:
      return both(
          "size, iterate",
          [&] {
            Array entries;
            for (const auto& [key, value] : *ns_) entries.push_back(Array{key, seen(value)});
            std::ranges::sort(entries);
            return Array{ns_->size(), entries};
          },
          [&] {
            Array entries;
            for (const auto& [key, node] : model_.names)
              entries.push_back(Array{key, model_.read(node)});
            return Array{entries.size(), entries};
          });
  }
}

void Driver::use_path() {
  const std::string name = any_name();
  const Value key = below(2);
  const Value value = any_value();
  const auto path = [&] { return (*ns_)[name][key]; };
  const auto parent = [&] {
    const Id id = model_.find(name);
    if (id == 0) refuse("NotFound");
    const Type type = model_.nodes[id].type;
    if (type != Type::list && type != Type::dict) refuse("TypeError");
    return id;
  };
  const auto element = [&] {
    const Slot* slot = slot_at(parent(), key);
    if (slot == nullptr) refuse("NotFound");
    return *slot;
  };
  const auto list = [&] {
    const Slot slot = element();
    if (model_.snapshot(slot).is_gone()) refuse("ObjectGone");
    if (model_.snapshot(slot).type() != Type::list) refuse("TypeError");
    return slot.child;
  };
  const auto what = [&](const char* method) { return words("path", name, key, method, value); };
  switch (below(9)) {
    case 0:
      return both(
          what("get"), [&] { return seen(path().get()); }, [&] { return model_.read(element()); });
    case 1:
      return both(
          what("erase"), [&] { return path().erase(); },
          [&] { return take(parent(), key).has_value(); });
    case 2:
      return both(
          what("push_back"), [&] { return path().push_back(value); },
          [&] {
            const Id id = list();
            return push(id, List::End::back, model_.store(value));
          });
    case 3:
      return both(
          what("pop_front"), [&] { return seen(path().pop_front()); },
          [&] { return pop(list(), 0); });
    case 5:
      return both(
          what("push_front"), [&] { return path().push_front(value); },
          [&] {
            const Id id = list();
            return push(id, List::End::front, model_.store(value));
          });
    case 6:
      return both(
          what("pop_back"), [&] { return seen(path().pop_back()); },
          [&] { return pop(list(), -1); });
    case 7:
      return both(
          what("increment"), [&] { return path().increment(3); },
          [&] {
            if (model_.nodes[parent()].type == Type::list) refuse("TypeError");
            return increment_key(parent(), key, 3);
          });
    case 8:
      return both(
          what("snapshot, exists, find"),
          [&] { return Array{path().snapshot(), path().exists(), seen(path().find())}; },
          [&] { return Array{model_.snapshot(element()), true, model_.read(element())}; });
    default:
      return both(what("="), [&] { path() = value; }, [&] { put(parent(), key, value); });
  }
}

}  // namespace tenure::test
