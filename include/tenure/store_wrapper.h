#pragma once

#include <tenure/export.h>
#include <tenure/store.h>

#include <memory>
#include <utility>

namespace tenure {

// Passes every call on to another store. Override a method to watch it or to change what it does.
class TENURE_API StoreWrapper : public Store {
 public:
  explicit StoreWrapper(std::shared_ptr<Store> wrapped)
      : Store(settings_of(wrapped)), wrapped_(std::move(wrapped)) {}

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
  StoreWrapper(std::shared_ptr<Store> wrapped, StoreSettings own_settings)
      : Store(std::move(own_settings)), wrapped_(std::move(wrapped)) {}

  // Runs before any call is passed on.
  virtual void before_call() {}

  Store& wrapped_store() const { return *wrapped_; }

 private:
  static const StoreSettings& settings_of(const std::shared_ptr<Store>& store) {
    if (store == nullptr) throw InvalidArgument("a wrapper needs a store to wrap");
    return store->settings();
  }

  Store& forward() {
    before_call();
    return *wrapped_;
  }

  std::shared_ptr<Store> wrapped_;
};

}  // namespace tenure
