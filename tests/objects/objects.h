#pragma once

#include <tenure/tenure.h>

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "support/backend.h"
#include "support/errors.h"

namespace tenure::test {

using namespace std::chrono_literals;
using Names = std::vector<std::string>;

// The namespace "main" of the domain "shop", in an empty store.
class ObjectTest : public BackendTest {
 protected:
  void SetUp() override;

  // Lets go of the domain and the store. The test must hold no handle.
  void close();
  // Opens the store, the domain and the namespace anew. The test must hold no handle.
  void restart(std::string_view options = {});

  // The same namespace, as another client sees it through `wrapper`.
  static Namespace through(std::shared_ptr<Store> wrapper);
  // Calls operation(domain) again and again, each time after prepare(). The nth time, interrupt()
  // runs just before the operation's nth call to the store, until it makes no such call.
  void interrupt_each_call(const std::function<void()>& prepare,
                           const std::function<void(const Domain&)>& operation,
                           const std::function<void()>& interrupt,
                           const std::function<void()>& verify);

  // Takes expiry steps until nothing is due.
  void reclaim();
  // Every key but those that record domains and namespaces, sorted.
  Names data_keys() const;
  testing::AssertionResult only_bookkeeping_is_left() const;
  // Whether Domain::check finds nothing.
  testing::AssertionResult is_consistent() const;
  // Exact on a manual clock. On Redis, up to a minute of real time may have passed as well.
  testing::AssertionResult has_left(const Object& object, Millis expected) const;

  // A fixture's members exist before its store does, so they start on a store of their own.
  Domain domain = Domain::open("memory:?active_expiry=off", "closed");
  Namespace ns = domain.ensure_namespace("closed");
};

inline Value json(std::string_view text) { return from_json(text); }
// [0, 1, ... count - 1]
Array numbers(int count);
// A list of `count` small dicts that each hold a list: 2 * count + 1 containers.
Array rows(int count, int mark = 0);
// `levels` lists, one inside the other, around the string "core".
Value nested(int levels);
// Runs `work` on `count` threads at once, or else on four, giving each its number.
void in_parallel(int count, const std::function<void(int)>& work);
inline void in_parallel(const std::function<void(int)>& work) { in_parallel(4, work); }

}  // namespace tenure::test
