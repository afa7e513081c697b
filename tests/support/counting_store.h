#pragma once

#include <tenure/store_wrapper.h>

#include <atomic>

namespace tenure::test {

// Counts calls. On Redis each is a round trip.
class CountingStore final : public StoreWrapper {
 public:
  using StoreWrapper::StoreWrapper;

  size_t round_trips() const { return round_trips_; }

  template <class Work>
  size_t round_trips_of(const Work& work) {
    const size_t before = round_trips_;
    work();
    return round_trips_ - before;
  }

 private:
  void before_call() override { ++round_trips_; }

  std::atomic<size_t> round_trips_ = 0;
};

}  // namespace tenure::test
