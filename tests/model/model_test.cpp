// Random sequences of operations, on Tenure and on a plain model of it.
//
//   TENURE_MODEL_SEED         the first seed (1)
//   TENURE_MODEL_SEEDS        how many seeds to run
//   TENURE_MODEL_STEPS        steps for each seed (500)
//   TENURE_MODEL_CHECK_EVERY  steps between calls of check() (1); the whole state is compared at
//                             every fifth of those

#include <tenure/json_lines.h>
#include <tenure/store_wrapper.h>

#include <iostream>

#include "driver.h"
#include "objects/objects.h"
#include "support/setting.h"

namespace tenure::test {
namespace {

// After each batch, adds one to a reference count, until it has found one to add to.
class MiscountingStore final : public StoreWrapper {
 public:
  explicit MiscountingStore(const std::shared_ptr<Store>& inner)
      : StoreWrapper(inner), inner_(inner) {}

  void execute(const BatchView& batch, Replies& replies) override {
    StoreWrapper::execute(batch, replies);
    if (done_) return;
    for (const std::string& key : keys_of(*inner_, "*}:ref:*")) {
      const Replies counts = inner_->call(Op::hgetall, key);
      inner_->call(Op::hincrby, key, counts[0].items()[0].text(), 1);
      done_ = true;
      return;
    }
  }

 private:
  std::shared_ptr<Store> inner_;
  bool done_ = false;
};

class RandomOperations : public ObjectTest {
 protected:
  void run(uint64_t seed, uint64_t steps, uint64_t check_every) {
    Driver driver(domain, {[this](Millis step) { advance(step); }, clock() != nullptr}, seed,
                  tally);
    for (uint64_t step = 1; step <= steps; ++step) {
      driver.step();
      if (step % check_every == 0) driver.check();
      if (step % (5 * check_every) == 0) driver.compare_all();
      if (step == steps / 2) {
        driver.reopen([this] {
          restart();
          return domain;
        });
      }
    }
    driver.wind_down();
  }

  Tally tally;
};
TENURE_ON_EVERY_BACKEND(RandomOperations);

TEST_P(RandomOperations, AgreeWithTheModel) {
  const auto first = setting<uint64_t>("TENURE_MODEL_SEED", 1);
  const auto seeds = setting<uint64_t>("TENURE_MODEL_SEEDS", clock() ? 6 : 3);
  const auto steps = setting<uint64_t>("TENURE_MODEL_STEPS", 500);
  for (uint64_t seed = first; seed < first + seeds; ++seed) {
    SCOPED_TRACE("TENURE_MODEL_SEED=" + std::to_string(seed));
    ns.set_default_policy(Policy::permanent());
    ASSERT_NO_THROW(run(seed, steps, setting<uint64_t>("TENURE_MODEL_CHECK_EVERY", 1)));
    reclaim();
    ASSERT_TRUE(only_bookkeeping_is_left());
  }

  for (const auto& [outcome, count] : tally) std::cout << outcome << ": " << count << '\n';
  if (seeds * steps < 1500) return;  // A replay of one seed need not meet them all.
  for (const char* outcome :
       {"NotFound", "InvalidArgument", "TypeError", "ObjectGone", "ObjectReferenced",
        "CyclicReference", "LifecycleError", "LifecyclePermission", "passed within a tree",
        "passed between trees", "came to own itself", "took ownership", "gone element"}) {
    EXPECT_GT(tally[outcome], 0U) << outcome;
  }
}

TEST_P(RandomOperations, GoOnInADomainThatWasExportedAndImported) {
  const auto first = setting<uint64_t>("TENURE_MODEL_SEED", 1);
  for (uint64_t seed = first; seed < first + setting<uint64_t>("TENURE_MODEL_SEEDS", 2); ++seed) {
    SCOPED_TRACE("TENURE_MODEL_SEED=" + std::to_string(seed));
    Driver driver(domain, {[this](Millis step) { advance(step); }, clock() != nullptr}, seed,
                  tally);
    for (int round = 0; round < 10; ++round) {
      for (int step = 0; step < 40; ++step) driver.step();
      driver.reopen([this] {
        std::stringstream lines;
        export_domain(store, "shop", lines);
        domain.destroy();
        import_domain(store, lines);
        return domain;
      });
      driver.check();
      driver.compare_all();
    }
    driver.wind_down();
    reclaim();
    ASSERT_TRUE(only_bookkeeping_is_left());
  }
}

TEST_P(RandomOperations, CatchAWrongReferenceCount) {
  domain = Domain::open(std::make_shared<MiscountingStore>(store), "shop");
  EXPECT_ERROR(run(1, 500, 1), Mismatch, "check() finds");
}

}  // namespace
}  // namespace tenure::test
