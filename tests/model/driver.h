#pragma once

#include <deque>
#include <random>
#include <sstream>
#include <stdexcept>

#include "model.h"

namespace tenure::test {

// Tenure and the model differ. The message holds the last operations.
class Mismatch : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

template <class... Parts>
std::string words(const Parts&... parts) {
  std::ostringstream out;
  ((out << parts << ' '), ...);
  return out.str();
}

// A real handle, and what it means in the model.
struct Handle {
  Object object;
  Value live;        // The same handle with its type, for a container.
  std::string name;  // The name that it follows, if it does.
  Id id = 0;         // Otherwise the node that it stays with.
};
std::ostream& operator<<(std::ostream& out, const Handle& handle);

// A read's result in the form of Model::read.
Value seen(const Value& value);
Value seen(const std::optional<Value>& value);
Array seen_each(const Array& values);
inline const Value none = "(none)";

// Applies random operations to a namespace and to a Model, and throws Mismatch if they differ.
class Driver {
 public:
  struct Time {
    std::function<void(Millis)> advance;
    bool exact = true;  // False where real time passes as well.
  };

  Driver(const Domain& domain, Time time, uint64_t seed, Tally& tally);

  void step();
  // Compares every object, and runs Domain::check.
  void compare_all();
  void check();
  // Lets go of the domain, and goes on with the one that `open` returns.
  void reopen(const std::function<Domain()>& open);
  // Erases every name, or lets it expire.
  void wind_down();

 private:
  using Call = std::function<Value()>;

  // Makes one call on each side. Either may return nothing.
  template <class Real, class Expected>
  void both(const std::string& what, const Real& real, const Expected& expected) {
    compare(what, as_call(real), as_call(expected));
  }
  template <class Work>
  static Call as_call(const Work& work) {
    return [&work]() -> Value {
      if constexpr (std::is_void_v<decltype(work())>) {
        work();
        return {};
      } else {
        return work();
      }
    };
  }
  void compare(const std::string& what, const Call& real, const Call& expected);
  void compare_object(Id id);
  Id real_owner(Id id, const std::vector<Id>& allowed);
  void require(bool holds, const std::string& what);
  [[noreturn]] void fail(const std::string& what);

  // arguments.cpp
  int below(size_t bound) { return static_cast<int>(random_() % bound); }
  bool one_in(size_t odds) { return below(odds) == 0; }
  std::string any_name();
  Value any_scalar();
  Value any_key();
  Value any_plain(int depth = 2) { return any_value(depth, /*with_handles=*/false); }
  Value any_value(int depth = 2, bool with_handles = true);
  Value any_container(Type type, int depth, bool with_handles = true);
  Millis any_lifetime();
  Policy any_default_policy();
  Policy any_policy();
  std::optional<Policy> maybe_policy();
  // A new handle to the node, by any of the ways that lead to it.
  Handle reach(Id id);
  // A new or an old handle that had this type when it was made.
  std::optional<Handle> any_handle(std::optional<Type> type = {});
  // The handle's node, or a refusal.
  Id resolve(const Handle& handle) const;
  Id resolve_typed(const Handle& handle) const;

  // name_operations.cpp
  void write_name();
  void read_name();
  void use_path();
  Value increment_name(const std::string& name, int by, const std::optional<Policy>& policy);

  // lifetime_operations.cpp
  void use_object(const Handle& handle);
  void use_lock();
  void use_domain();
  void pass_time(Millis step);
  void end_lease();

  // list_operations.cpp
  void write_list(const Handle& handle);
  void read_list(const Handle& handle);

  // container_operations.cpp
  void use_container(const Handle& handle);
  void use_dict(const Handle& handle);
  void use_set(const Handle& handle);
  // By key, or by index in a list. Null if there is none.
  Slot* slot_at(Id id, const Value& key);
  void put(Id id, const Value& key, const Value& value);
  size_t push(Id id, List::End end, const Slot& slot);
  std::optional<Slot> take(Id id, const Value& key);
  Value pop(Id id, const Value& key);
  Value increment_key(Id id, const Value& key, int by);

  std::optional<Domain> domain_;
  std::optional<Namespace> ns_;
  Time time_;
  std::mt19937_64 random_;
  Tally& tally_;
  Model model_;
  std::vector<Handle> old_handles_;
  std::vector<Value> arguments_;  // Keeps the keys of Model::arguments alive.
  std::string argument_notes_;
  std::optional<Lease> lease_;
  std::map<std::string, Lock> locks_;  // By canonical name.
  uint64_t last_token_ = 0;
  std::deque<std::string> history_;
};

}  // namespace tenure::test
