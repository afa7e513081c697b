#include "objects.h"

#include <tenure/store_wrapper.h>

#include <thread>

namespace tenure::test {
namespace {

// Once armed, runs a function before one of the calls that it passes on.
class InterruptedStore final : public StoreWrapper {
 public:
  using StoreWrapper::StoreWrapper;

  void arm(int call, std::function<void()> interrupt) {
    calls_left_ = call;
    interrupt_ = std::move(interrupt);
  }
  // Returns whether the function ran.
  bool disarm() { return std::exchange(calls_left_, 0) <= 0; }

 private:
  void before_call() override {
    if (--calls_left_ == 0) interrupt_();
  }

  int calls_left_ = 0;
  std::function<void()> interrupt_;
};

bool is_bookkeeping(std::string_view key) {
  return key == "tenure:domains" || key.ends_with("}:domain") || key.ends_with("}:namespaces") ||
         key.ends_with("}:namespace");
}

}  // namespace

void ObjectTest::SetUp() {
  BackendTest::SetUp();
  if (IsSkipped()) return;
  domain = Domain::open(store, "shop");
  ns = domain.ensure_namespace("main");
}

void ObjectTest::close() {
  domain = Domain::open("memory:?active_expiry=off", "closed");
  ns = domain.ensure_namespace("closed");
}

void ObjectTest::restart(std::string_view options) {
  close();
  domain = Domain::open(reopen(options), "shop");
  ns = domain.get_namespace("main");
}

Namespace ObjectTest::through(std::shared_ptr<Store> wrapper) {
  return Domain::open(std::move(wrapper), "shop").get_namespace("main");
}

void ObjectTest::interrupt_each_call(const std::function<void()>& prepare,
                                     const std::function<void(const Domain&)>& operation,
                                     const std::function<void()>& interrupt,
                                     const std::function<void()>& verify) {
  const auto wrapper = std::make_shared<InterruptedStore>(store);
  const Domain other = Domain::open(wrapper, "shop");
  for (int call = 1; !HasFailure(); ++call) {
    SCOPED_TRACE("interrupted before call " + std::to_string(call));
    prepare();
    wrapper->arm(call, interrupt);
    operation(other);
    if (!wrapper->disarm()) {
      EXPECT_GT(call, 1) << "the operation never called the store";
      return;
    }
    verify();
  }
}

void ObjectTest::reclaim() {
  for (int step = 0; step < 10'000; ++step) {
    if (!domain.expire_step(1000).more_due) return;
  }
  ADD_FAILURE() << "reclaiming does not end";
}

Names ObjectTest::data_keys() const {
  Names keys = all_keys();
  std::erase_if(keys, is_bookkeeping);
  return keys;
}

testing::AssertionResult ObjectTest::only_bookkeeping_is_left() const {
  const Names keys = data_keys();
  if (keys.empty()) return testing::AssertionSuccess();
  return testing::AssertionFailure() << keys.size() << " keys: " << testing::PrintToString(keys);
}

testing::AssertionResult ObjectTest::is_consistent() const {
  const std::vector<Problem> problems = domain.check();
  if (problems.empty()) return testing::AssertionSuccess();
  return testing::AssertionFailure() << testing::PrintToString(problems);
}

testing::AssertionResult ObjectTest::has_left(const Object& object, Millis expected) const {
  const std::optional<Millis> left = object.remaining_ttl();
  if (!left) return testing::AssertionFailure() << "it is permanent";
  const Millis margin = clock() ? 0min : 1min;
  if (*left <= expected && *left >= expected - margin) return testing::AssertionSuccess();
  return testing::AssertionFailure() << left->count() << " ms left, not " << expected.count();
}

Array numbers(int count) {
  Array result;
  for (int i = 0; i < count; ++i) result.push_back(i);
  return result;
}

Array rows(int count, int mark) {
  Array result;
  for (int i = 0; i < count; ++i) result.push_back(Map{{"id", i}, {"tags", Array{"t", mark}}});
  return result;
}

Value nested(int levels) {
  Value value = "core";
  for (int level = 0; level < levels; ++level) value = Array(std::vector<Value>(1, value));
  return value;
}

void in_parallel(int count, const std::function<void(int)>& work) {
  std::vector<std::jthread> threads;
  threads.reserve(count);
  for (int number = 0; number < count; ++number) {
    threads.emplace_back([&work, number] { EXPECT_NO_THROW(work(number)); });
  }
}

}  // namespace tenure::test
