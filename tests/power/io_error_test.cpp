#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <iostream>
#include <numeric>

#include "simulated_disk.h"
#include "support/process.h"
#include "support/temp_dir.h"
#include "workload.h"

namespace tenure::test {
namespace {

using Kind = Operation::Kind;

struct Fault {
  uint64_t at = UINT64_MAX;  // The number of the first operation to fail.
  int error = EIO;
  bool lasts = false;  // Then all later changes fail too, until the disk is repaired.
  bool copy_on_write = false;
};

// One life of a store on a disk with a fault, beside a store in memory that gets the same writes.
// It covers creation, closing, recovery, folds, compaction, cold reads and a backup.
class Life {
 public:
  explicit Life(Fault fault) : fault_(fault) {
    options_.sync = embedded::Sync::always;
    options_.max_memory = 100'000;
    disk_.set_hook([this](const Operation& operation) { return verdict(operation); });
  }

  // Returns the number of operations before the repair.
  uint64_t run() {
    for (int run = 0; run < 3; ++run) {
      store_ = nullptr;
      skips_fold_ = run == 1;  // Which leaves the next run a journal to recover.
      const bool exists = fs::exists(options_.directory / "tenure.format");
      if (!succeeds([&] { open(); })) {
        EXPECT_FALSE(exists && fault_.lasts) << "a store must open on a disk that can be read";
        continue;
      }
      for (int i = 0; i < (run == 2 ? 14 : 2); ++i) write();
      expect_same_state();
    }
    if (store_) back_up();
    const uint64_t operations = count_;
    expect_to_survive_a_power_cut();

    repaired_ = true;
    if (!store_) open();
    EXPECT_TRUE(eventually([&] { return write(); })) << "writes did not resume";
    EXPECT_TRUE(write());
    expect_same_state();
    store_ = nullptr;
    expect_to_survive_a_power_cut();
    for (const auto& entry : fs::directory_iterator(options_.directory)) {
      EXPECT_NE(entry.path().extension(), ".journal") << "folding did not resume";
    }
    return operations;
  }

 private:
  // An uncertain write is lost if the store closed before the disk recovered.
  void open() {
    store_ = open_on(disk_, options_);
    if (allowed_.size() == 1) return;
    const std::string state = read_state();
    for (; allowed_.size() > 1 && allowed_.back() != state; allowed_.pop_back())
      applied_.pop_back();
    mirror_ = embedded::open(options_for({}));
    for (const uint64_t seed : applied_) batches.step(mirror_, seed);
  }

  int verdict(const Operation& operation) {
    const uint64_t number = count_++;
    if (repaired_) return 0;
    const bool spared =
        operation.kind == Kind::read || (operation.kind == Kind::remove && fault_.error == ENOSPC);
    if (fault_.lasts ? number >= fault_.at && !spared : number == fault_.at) return fault_.error;
    return skips_fold_ && operation.kind == Kind::create && operation.names("fold.new") ? ENOSPC
                                                                                        : 0;
  }

  static void expect_a_cause(const Error& error) {
    const std::string message = error.what();
    // RocksDB drops the cause of one failure to open CURRENT.
    EXPECT_TRUE(message.find("No space left") != std::string::npos ||
                message.find("Input/output error") != std::string::npos ||
                message.ends_with("rows/CURRENT"))
        << message;
  }

  static bool succeeds(const std::function<void()>& action) try {
    action();
    return true;
  } catch (const StorageError& error) {
    expect_a_cause(error);
    return false;
  }

  bool write() {
    const uint64_t seed = ++steps_;
    bool certain = true;
    try {
      if (!succeeds([&] { batches.step(store_, seed); })) return false;
    } catch (const OutcomeUnknown& error) {
      expect_a_cause(error);
      certain = false;
    }
    batches.step(mirror_, seed);
    applied_.push_back(seed);
    if (certain) allowed_.clear();
    allowed_.push_back(batches.state(mirror_));
    return certain;
  }

  std::string read_state() {
    std::string state;
    if (!succeeds([&] { state = batches.state(store_); })) {
      EXPECT_FALSE(fault_.lasts) << "reads must go on";
      state = batches.state(store_);
    }
    return state;
  }

  void expect_same_state() { EXPECT_EQ(read_state(), batches.state(mirror_)); }

  void back_up() {
    const fs::path target = temp_ / "backup";
    if (succeeds([&] { store_->backup(target); })) {
      EXPECT_EQ(std::ranges::count(allowed_, state_in(target, batches)), 1);
    } else {
      EXPECT_THROW(state_in(target, batches), Error);
    }
  }

  void expect_to_survive_a_power_cut() {
    Random random(fault_.at);
    const TempDir elsewhere;
    write_image(disk_.after_power_cut(random), elsewhere / "disk");
    const auto store = embedded::open(options_for(elsewhere / "disk" / "store"));
    EXPECT_EQ(std::ranges::count(allowed_, batches.state(store)), 1);
  }

  const Fault fault_;
  const TempDir temp_;
  std::atomic<uint64_t> count_ = 0;
  std::atomic<bool> repaired_ = false;
  std::atomic<bool> skips_fold_ = false;
  SimulatedDisk disk_{temp_.path(), fault_.copy_on_write ? SimulatedDisk::Overwriting::copy_on_write
                                                         : SimulatedDisk::Overwriting::in_place};
  embedded::Options options_ = options_for(temp_ / "store");
  std::shared_ptr<Store> mirror_ = embedded::open(options_for({}));
  std::vector<std::string> allowed_{empty_state(batches)};  // Since the last certain write.
  std::vector<uint64_t> applied_;
  uint64_t steps_ = 0;
  std::shared_ptr<Store> store_;
};

// Consecutive seeds spread over the operations, and as many seeds as there are operations reach
// each once. Four such passes give each operation both errors, passing and lasting.
TEST(IoErrors, AtAnyOperationLoseNothingAndWritesResume) {
  const uint64_t operations = Life({.copy_on_write = true}).run();
  uint64_t stride = operations * 5 / 13;
  while (std::gcd(stride, operations) != 1) ++stride;
  std::cout << operations << " operations\n";
  for (const uint64_t seed : seeds(12)) {
    const uint64_t at = seed * stride % operations;
    const uint64_t kind = (seed % operations) + (seed / operations);
    SCOPED_TRACE("seed " + std::to_string(seed) + ", operation " + std::to_string(at));
    EXPECT_NO_THROW(Life({at, kind % 2 == 0 ? EIO : ENOSPC, kind % 4 >= 2, seed % 5 != 4}).run());
  }
}

// The sync that follows the renaming of CURRENT fails, when the change may already be on the disk.
TEST(IoErrors, AFoldInDoubtKeepsItsFile) {
  const TempDir temp;
  SimulatedDisk disk(temp.path());
  auto store = open_on(disk, options_for(temp / "store"));
  batches.step(store, 1);
  const std::string state = batches.state(store);
  disk.set_hook([renamed = false](const Operation& op) mutable {
    renamed = renamed || (op.kind == Kind::rename && op.names("CURRENT"));
    return renamed && op.kind == Kind::sync_directory && op.names("rows") ? EIO : 0;
  });
  store = nullptr;
  EXPECT_EQ(state_in(temp / "store", batches), state);
}

}  // namespace
}  // namespace tenure::test
