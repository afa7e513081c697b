#pragma once

#include <tenure/store_wrapper.h>

#include <functional>

namespace tenure::test {

// Runs `action` before the store's call with this number.
class Interfering final : public StoreWrapper {
 public:
  Interfering(std::shared_ptr<Store> inner, int call, std::function<void()> action)
      : StoreWrapper(std::move(inner)), left_(call), action_(std::move(action)) {}

  bool acted() const { return left_ < 0; }

 private:
  void before_call() override {
    if (left_-- == 0) action_();
  }

  int left_;
  std::function<void()> action_;
};

}  // namespace tenure::test
