#pragma once

// What Tenure needs of a Store, as GoogleTest tests. To run them on your own store, define
// candidates(), compile that with the .cpp files of this directory, and link Tenure and gtest_main.

#include <gtest/gtest.h>
#include <tenure/store.h>

#include <functional>
#include <memory>
#include <ostream>
#include <string>
#include <vector>

#include "observing.h"

namespace tenure::contract {

enum class Access : uint8_t { read_write, read_only };

// The data of one test. It outlives the stores that it opens.
class Subject {
 public:
  virtual ~Subject() = default;

  // An empty store that removes no expired key in the background. Called once.
  virtual std::shared_ptr<Store> open() = 0;

  // Lets `step` pass, by moving the store's clock or by bringing all its deadlines forward. Real
  // time may pass as well.
  virtual void advance(Millis step) = 0;

  // Another store on the same data, in place of `old`, which nothing else holds. Null, if the store
  // cannot be opened in that way, skips the tests that need it.
  // NOLINTNEXTLINE(performance-unnecessary-value-param): an override closes it when it likes.
  virtual std::shared_ptr<Store> reopen(std::shared_ptr<Store> /*old*/, Access /*access*/) {
    return nullptr;
  }
};

// A kind of store to test.
struct Candidate {
  // Letters, digits and '_'. The tests are named Contract/SUITE.TEST/NAME.
  std::string name;
  // Called for each test. Null, as when a server is not installed, skips it.
  std::function<std::unique_ptr<Subject>()> make;

  friend std::ostream& operator<<(std::ostream& out, const Candidate& candidate) {
    return out << candidate.name;
  }
};

// Yours to define.
std::vector<Candidate> candidates();

// The fixture of the contract's tests.
class StoreTest : public ::testing::TestWithParam<Candidate> {
 protected:
  ~StoreTest() override { store.reset(); }

  void SetUp() override {
    subject_ = GetParam().make();
    if (subject_ == nullptr) GTEST_SKIP() << GetParam() << " cannot run here";
    store = subject_->open();
    ASSERT_NE(store, nullptr);
  }

  void advance(Millis step) { subject_->advance(step); }

  // Replaces `store`, and returns whether the subject could.
  [[nodiscard]] bool reopen(Access access) {
    store = subject_->reopen(std::move(store), access);
    return store != nullptr;
  }

  // Every key that has not expired, sorted.
  std::vector<std::string> all_keys() const { return keys_of(*store); }

  std::shared_ptr<Store> store;

 private:
  std::unique_ptr<Subject> subject_;
};

}  // namespace tenure::contract

// Runs the TEST_Ps of `suite`, a StoreTest, on every candidate.
#define TENURE_ON_EVERY_CANDIDATE(suite)                                                           \
  INSTANTIATE_TEST_SUITE_P(Contract, suite, ::testing::ValuesIn(::tenure::contract::candidates()), \
                           ::testing::PrintToStringParamName())
