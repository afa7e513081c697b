#include "driver.h"

#include <algorithm>
#include <typeindex>

namespace tenure::test {
namespace {

using namespace std::chrono_literals;

constexpr size_t history_length = 40;
constexpr size_t most_nodes = 30;  // Few nodes keep sharing dense.

std::string name_of(const Error& error) {
  static const std::map<std::type_index, std::string> names = {
      {typeid(NotFound), "NotFound"},
      {typeid(InvalidArgument), "InvalidArgument"},
      {typeid(TypeError), "TypeError"},
      {typeid(ObjectGone), "ObjectGone"},
      {typeid(ObjectReferenced), "ObjectReferenced"},
      {typeid(CyclicReference), "CyclicReference"},
      {typeid(LifecycleError), "LifecycleError"},
      {typeid(LifecyclePermission), "LifecyclePermission"},
      {typeid(LockTimeout), "LockTimeout"},
  };
  return names.contains(typeid(error)) ? names.at(typeid(error)) : "another error";
}

std::string describe(const Model& model) {
  std::string text;
  for (const auto& [id, node] : model.nodes) {
    text += words("\n ", id, node.name.empty() ? "~" : node.name);
    for (const std::string& alias : model.aliases(id)) text += words("alias", alias);
    text += node.owner != 0 ? words("owner", node.owner)
                            : words(node.policy, (node.deadline - model.now) / 1min);
    for (const Slot& slot : node.slots) {
      if (slot.child != 0) text += words(slot.loose ? "~>" : "->", slot.child);
    }
  }
  return text;
}

}  // namespace

std::ostream& operator<<(std::ostream& out, const Handle& handle) {
  return handle.name.empty() ? out << '#' << handle.id : out << '@' << handle.name;
}

Value seen(const Value& value) {
  return value.is_live() ? Value(Map{{"live", value.as<Object>().snapshot()}}) : value;
}

Value seen(const std::optional<Value>& value) { return value ? seen(*value) : none; }

Array seen_each(const Array& values) {
  Array result;
  for (const Value& value : values) result.push_back(seen(value));
  return result;
}

Driver::Driver(const Domain& domain, Time time, uint64_t seed, Tally& tally)
    : domain_(domain),
      ns_(domain.ensure_namespace("main")),
      time_(std::move(time)),
      random_(seed),
      tally_(tally) {
  model_.now = domain.store()->now();
  model_.default_policy = ns_->default_policy();
}

void Driver::step() {
  model_.arguments.clear();
  arguments_.clear();
  argument_notes_.clear();
  const int kind = below(100);
  try {
    if (model_.nodes.size() > most_nodes && one_in(2)) {
      const std::string name = any_name();
      both(
          words("erase", name), [&] { return ns_->erase(name); },
          [&] { return model_.erase_name(name); });
    } else if (kind < 22) {  // NOLINT(bugprone-branch-clone): also done when there is no handle.
      write_name();
    } else if (kind < 26) {
      read_name();
    } else if (kind < 33) {
      use_path();
    } else if (kind < 35) {
      use_lock();
    } else if (kind < 40) {
      use_domain();
    } else if (const auto handle = any_handle(); !handle) {
      write_name();
    } else if (kind < 52 || !handle->live.is_live()) {
      use_object(*handle);
    } else {
      use_container(*handle);
    }
  } catch (const Error& error) {
    fail(words("fetching a handle threw:", error.what()));
  }
}

void Driver::compare(const std::string& what, const Call& real, const Call& expected) {
  Value result;
  std::string error;
  std::string message;
  try {
    result = real();
  } catch (const Error& thrown) {
    error = name_of(thrown);
    message = thrown.what();
  }
  ++tally_["operations"];
  history_.push_back(words(what, argument_notes_, "=>", error.empty() ? words(result) : error));
  if (history_.size() > history_length) history_.pop_front();

  const Model before = model_;
  try {
    const Value wanted = expected();
    model_.settle(
        before,
        [&](Id id, const std::vector<Id>& allowed) {
          return error.empty() ? real_owner(id, allowed) : allowed[0];
        },
        time_.exact, tally_);
    if (error.empty() && result == wanted) return;
    model_ = before;
    fail(words("the model gives", wanted, message));
  } catch (const Refusal& refusal) {
    model_ = before;
    if (!refusal.errors.contains(error)) {
      fail(words("the model throws", *refusal.errors.begin(), message));
    }
    ++tally_[error];
  }
}

Id Driver::real_owner(Id id, const std::vector<Id>& allowed) {
  const std::optional<Object> owner = reach(id).object.owner();
  for (const Id holder : allowed) {
    if (owner == reach(holder).object) return holder;
  }
  return allowed[0];  // The call is refused after all, or compare_object() will object.
}

void Driver::compare_object(Id id) {
  const Node& node = model_.nodes.at(id);
  const Node& root = model_.nodes.at(model_.root(id));
  const Object object = reach(id).object;
  const auto same = [&](const char* what, const auto& real, const auto& wanted) {
    if (real != wanted) fail(words(what, "of", id, "is", real, "but should be", wanted));
  };
  same("the snapshot", object.snapshot(), model_.snapshot(id));
  same("the policy", object.policy(), root.policy);
  const std::string name = object.canonical_name();
  same("the name", name.starts_with('~') ? "" : name, node.name);
  require(domain_->resolve(object.uri()) == object, words("the URI of", id));

  const std::optional<Object> owner = object.owner();
  require(node.owner == 0 ? !owner : owner == reach(node.owner).object, words("the owner of", id));
  std::vector<std::string> referrers = model_.aliases(id);
  for (const Id holder : model_.holders(id)) {
    referrers.push_back(reach(holder).object.canonical_name());
  }
  std::ranges::sort(referrers);
  require(object.referrers() == referrers && object.has_referrers() == !referrers.empty(),
          words("the referrers of", id));

  const std::optional<Millis> left = object.remaining_ttl();
  same("having a deadline", left.has_value(), root.policy != Policy::permanent());
  if (left && root.policy.kind() != Policy::Kind::leased) {
    const Millis wanted = root.deadline - model_.now;
    const Millis rounded =
        time_.exact ? *left : Millis(std::chrono::ceil<std::chrono::minutes>(*left / 30) * 30);
    same("the time left", rounded.count(), wanted.count());
  }
  if (time_.exact) {
    same("the age", (model_.now - object.created_at()).count(),
         (model_.now - node.created).count());
    same("the time unchanged", (model_.now - object.updated_at()).count(),
         (model_.now - node.updated).count());
  }
  for (const Slot& slot : node.slots) {
    if (slot.child != 0 && !model_.nodes.contains(slot.child)) ++tally_["gone element"];
  }
}

void Driver::compare_all() {
  try {
    std::vector<std::string> names;
    names.reserve(model_.names.size());
    for (const auto& [name, id] : model_.names) names.push_back(name);
    require(ns_->names() == names, "the names");
    for (const auto& [id, node] : model_.nodes) compare_object(id);
  } catch (const Error& error) {
    fail(words("reading everything threw:", error.what()));
  }
}

void Driver::check() {
  const std::vector<Problem> problems = domain_->check();
  if (!problems.empty()) fail(words("check() finds", problems[0]));
}

void Driver::reopen(const std::function<Domain()>& open) {
  end_lease();
  locks_.clear();
  old_handles_.clear();
  arguments_.clear();
  ns_.reset();
  domain_.reset();
  domain_ = open();
  ns_ = domain_->get_namespace("main");
  history_.emplace_back("reopen");
}

void Driver::wind_down() {
  locks_.clear();
  end_lease();
  if (one_in(2)) pass_time(24h);
  while (!model_.names.empty()) {
    const std::string name = any_name();
    both(
        words("erase", name), [&] { return ns_->erase(name); },
        [&] { return model_.erase_name(name); });
  }
  compare_all();
}

void Driver::require(bool holds, const std::string& what) {
  if (!holds) fail("wrong: " + what);
}

void Driver::fail(const std::string& what) {
  std::string text = "The last operations:";
  for (const std::string& line : history_) text += "\n  " + line;
  throw Mismatch(text + "\nThe model:" + describe(model_) + "\nMismatch: " + what);
}

}  // namespace tenure::test
