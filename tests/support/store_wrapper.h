#pragma once

#include <tenure/store.h>

#include <atomic>
#include <memory>
#include <utility>

namespace tenure::test {

// Passes every call on to another store. Override a method to watch it or to make it fail.
class StoreWrapper : public Store {
 public:
  explicit StoreWrapper(std::shared_ptr<Store> inner)
      : Store(inner->settings()), inner_(std::move(inner)) {}

  void execute(const BatchView& batch, Replies& replies) override {
    forward().execute(batch, replies);
  }
  void wait(std::string_view key, Millis timeout, const std::stop_token& stop) override {
    forward().wait(key, timeout, stop);
  }
  ScanPage scan(std::string_view cursor, std::string_view pattern, size_t count) override {
    return forward().scan(cursor, pattern, count);
  }
  TimePoint now() override { return forward().now(); }
  ExpiryStep expire_step(size_t limit) override { return forward().expire_step(limit); }
  StoreStats stats() override { return forward().stats(); }
  void backup(const std::string& directory) override { forward().backup(directory); }
  void require_no_eviction() override { forward().require_no_eviction(); }

 protected:
  // Runs before any call is passed on.
  virtual void before_call() {}

 private:
  Store& forward() {
    before_call();
    return *inner_;
  }

  std::shared_ptr<Store> inner_;
};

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
