#pragma once

#include <tenure/export.h>
#include <tenure/store_wrapper.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

namespace tenure {

namespace engine {
class FaultPlan;
}

// What goes wrong with calls to a store, and with which of them. As made, a fault strikes every
// call until it is healed:
//
//   Fault::unavailable().on_writes().after(2).times(1)    // The third write fails.
//
// One method of a handle may make several calls to the store.
class [[nodiscard]] TENURE_API Fault {
 public:
  enum class Write : uint8_t { applied, not_applied };

  // The call throws Unavailable, and does not reach the store.
  static Fault unavailable() { return Fault(Kind::unavailable); }
  // A write throws OutcomeUnknown, and reads pass. With `applied`, the exception always follows a
  // write that happened: one that its guards refuse passes too.
  static Fault outcome_unknown(Write write);
  // The call first waits this long in real time, or until the store is healed.
  static Fault delay(Lifetime duration);

  // It strikes `count` calls and is then over. Lock renewal and other background work neither meet
  // such a fault nor use it up.
  Fault times(size_t count) const;
  // It lets `count` calls pass first. Background work does not count.
  Fault after(size_t count) const;
  // It leaves out every call but a batch with a command that writes.
  Fault on_writes() const;

 private:
  friend class engine::FaultPlan;

  enum class Kind : uint8_t { unavailable, request_lost, reply_lost, delay };

  explicit Fault(Kind kind) : kind_(kind) {}

  Kind kind_;
  bool writes_only_ = false;
  Millis delay_{0};
  size_t passes_ = 0;
  std::optional<size_t> strikes_;
};

// A store that fails on request. Thread-safe.
class TENURE_API FaultyStore final : public StoreWrapper {
 public:
  explicit FaultyStore(std::shared_ptr<Store> wrapped);
  // Shares its faults with `sibling`, as a second connection over the same network would.
  FaultyStore(std::shared_ptr<Store> wrapped, const FaultyStore& sibling);

  // A call meets the faults in the order of their injection, as far as the first that fails it.
  void inject(const Fault& fault);
  // Removes every fault, and ends the delays in progress.
  void heal();
  // How many calls have been failed or delayed so far.
  size_t calls_struck() const;

  void execute(const BatchView& batch, Replies& replies) override;
  void wait(std::string_view key, Millis timeout, const std::stop_token& stop) override;

 private:
  void before_call() override;

  std::shared_ptr<engine::FaultPlan> plan_;
};

}  // namespace tenure
