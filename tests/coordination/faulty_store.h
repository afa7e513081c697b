#pragma once

#include "support/store_wrapper.h"

namespace tenure::test {

// A client's view of a store, which a test can cut off and watch.
class FaultyStore final : public StoreWrapper {
 public:
  using StoreWrapper::StoreWrapper;

  void execute(const BatchView& batch, Replies& replies) override {
    StoreWrapper::execute(batch, replies);
    if (loses_next_reply.exchange(false)) throw OutcomeUnknown("the reply was lost");
  }
  void wait(std::string_view key, Millis timeout, const std::stop_token& stop) override {
    ++waits;
    StoreWrapper::wait(key, timeout, stop);
  }

  std::atomic<bool> down = false;
  std::atomic<bool> loses_next_reply = false;
  std::atomic<int> waits = 0;
  std::atomic<int> calls = 0;

 private:
  void before_call() override {
    ++calls;
    if (down) throw Unavailable("the store is down");
  }
};

}  // namespace tenure::test
