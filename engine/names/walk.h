#pragma once

// Follows a route, one container after another.
//
// A hasty walk takes one round trip for each step rather than two: it presumes that each container
// belongs to the one before, and leaves it to the next call to find out. If that fails, or a
// container is replaced between two steps, along() starts a careful walk.

#include "names/route.h"

#include <tenure/dict.h>
#include <tenure/list.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace tenure::engine {

// A slot of a live list or dict. Its methods are those of the container.
class Slot {
 public:
  // Throws TypeError if a list's step is no index.
  Slot(const Value& container, const Route::Step& step);

  std::string describe() const;
  Value get() const;
  // As get(), but see presume_slot.
  Value presume() const;
  void set(const Value& value) const;
  bool erase() const;
  int64_t increment(int64_t by) const;

 private:
  bool is_list() const { return container_.type() == Type::list; }
  List list() const { return container_.as<List>(); }
  Dict dict() const { return container_.as<Dict>(); }
  int64_t index() const { return key_.as<int64_t>(); }
  void choose_key(const std::string& text);

  Value container_;
  Value key_;
};

// What the route's first step goes into. Throws NotFound.
Value start_of(const Route& route);
// The live container in `value`, which the route leads to. Throws TypeError or ObjectGone.
std::shared_ptr<Handle> container_in(const Route& route, const Value& value,
                                     std::optional<Type> type);

// One try at following a route.
class Walk {
 public:
  // The first try is hasty.
  Walk(const Route& route, int earlier_tries) : route_(route), earlier_tries_(earlier_tries) {}

  // The last step's slot. Throws NotFound, TypeError or ObjectGone for a step before it.
  Slot last_slot();
  // For a call that follows at once.
  List list();
  // Whether another try may get past this error, or describe it better. If so, nothing was written.
  bool is_worth_repeating(const Error& error) const;

 private:
  Value pass(const Slot& slot);

  const Route& route_;
  int earlier_tries_;
  std::vector<std::shared_ptr<Handle>> presumed_;
};

// Returns action(walk), for the first walk that gets through.
template <class Action>
auto along(const Route& route, const Action& action) {
  for (int tries = 0;; ++tries) {
    Walk walk(route, tries);
    try {
      return action(walk);
    } catch (const Error& error) {
      if (!walk.is_worth_repeating(error)) throw;
    }
  }
}

}  // namespace tenure::engine
