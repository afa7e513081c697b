// Each round takes one store through several power cuts, from its creation on. The seed decides the
// work, the moments and the losses; the fold's and compaction's threads add their own timing.

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <iostream>
#include <set>

#include "embedded/database.h"
#include "simulated_disk.h"
#include "support/temp_dir.h"
#include "workload.h"

namespace tenure::test {
namespace {

using Kind = Operation::Kind;
using Tally = std::map<std::string, int>;
using Filter = std::function<bool(const Operation&)>;

constexpr int cuts_in_a_round = 5;

// A cut comes up to `reach` operations after the first one that belongs to `moment`.
struct Aim {
  std::string_view moment;
  uint64_t reach;
};

constexpr Aim creation{"creation", 45};
constexpr std::array aims{Aim{"opening", 60},       Aim{"opening", 60}, Aim{"writing", 30},
                          Aim{"segment change", 8}, Aim{"fold", 25},    Aim{"compaction", 25},
                          Aim{"closing", 30},       Aim{"backup", 70}};

class Round {
 public:
  Round(uint64_t seed, const Workload& workload, Filter dropped_syncs = nullptr)
      : random_(seed),
        workload_(workload),
        dropped_syncs_(std::move(dropped_syncs)),
        history_{empty_state(workload)} {}

  // Returns what went wrong, or nothing.
  std::string run(Tally& tally) try {
    fs::create_directory(root_);
    for (int i = 0; i < cuts_in_a_round; ++i) {
      const Aim aim = i == 0 && random_() % 2 == 0 ? creation : aims.at(random_() % aims.size());
      const Cut cut = work_until_a_cut(aim);
      ++tally[cut.moment];
      where_ = "cut " + std::to_string(i) + ", in " + cut.moment + ": ";
      write_image(cut.image, root_);
      check_store(cut);
      check_backup(cut);
    }
    require(workload_.state(embedded::open(options_for(path_))) == history_.back(),
            "the last recovery changed the state");
    return {};
  } catch (const std::exception& error) {
    return where_ + error.what();
  }

 private:
  struct Cut {
    std::string moment;
    size_t promised;  // Indexes of history_.
    size_t begun;
    bool created;
    bool backed_up;
    Image image = {};
  };

  static void require(bool condition, const std::string& problem) {
    if (!condition) throw std::logic_error(problem);
  }

  std::string_view moment_of(const Operation& operation) const {
    const std::string_view phase = phase_.load();
    if (phase == "backup" || phase == "creation") return phase;
    if (operation.kind == Kind::write && operation.names(".sst")) return "compaction";
    if (phase != "writing") return phase;
    if (operation.names("fold.new")) return "fold";
    return operation.kind == Kind::create && operation.names(".journal") ? "segment change" : phase;
  }

  Cut work_until_a_cut(Aim aim) {
    using enum SimulatedDisk::Overwriting;
    SimulatedDisk disk(root_, random_() % 4 == 0 ? copy_on_write : in_place);
    Random losses(random_());
    std::optional<Cut> cut;
    const auto cut_now = [&](std::string_view moment) {
      cut = {std::string(moment), promised_, 0, created_, backed_up_};
      cut->image = disk.after_power_cut(losses);
      cut->begun = begun_;  // The writer goes on while the sectors are read.
      is_cut_ = true;
    };
    bool counting = false;
    uint64_t left = random_() % aim.reach;
    is_cut_ = backed_up_ = false;
    disk.set_hook([&](const Operation& operation) {
      counting = counting || moment_of(operation) == aim.moment;
      if (counting && !cut && operation.kind != Kind::read && left-- == 0) cut_now(aim.moment);
      return dropped_syncs_ && dropped_syncs_(operation) ? SimulatedDisk::skip : 0;
    });
    for (int run = 0; run < 5 && !is_cut_; ++run) open_work_and_close(disk, aim);
    if (!cut) cut_now("rest");
    return *cut;
  }

  void open_work_and_close(SimulatedDisk& disk, Aim aim) {
    embedded::Options options = options_for(path_);
    if (random_() % 2 == 0) options.sync = embedded::Sync::always;
    if (random_() % 4 == 0) options.max_memory = 200'000;
    phase_ = created_ ? "opening" : "creation";
    std::shared_ptr<Store> store = open_on(disk, options);
    created_ = true;
    require(workload_.state(store) == history_.back(), "opening changed the state");
    phase_ = "writing";
    const bool long_run = aim.moment == "fold" || aim.moment == "segment change";
    for (uint64_t steps = random_() % (long_run ? 40 : 12); steps > 0 && !is_cut_; --steps) {
      ++begun_;
      workload_.step(store, random_());
      if (options.sync == embedded::Sync::always) promised_ = begun_.load();
      history_.push_back(workload_.state(store));
      if (random_() % 8 != 0) continue;
      dynamic_cast<embedded::Servable&>(*store).database()->sync();
      promised_ = begun_.load();
    }
    if (aim.moment == "backup" && !is_cut_ && !backed_up_) {
      phase_ = "backup";
      backup_state_ = history_.back();
      store->backup(backup_path_);
      backed_up_ = true;
    }
    phase_ = "closing";
    store = nullptr;
    promised_ = begun_.load();
  }

  // It reads without recovering, so that the next cut can fall in the recovery.
  void check_store(const Cut& cut) {
    std::string state = history_.front();
    created_ = true;
    try {
      state = state_in(path_, workload_);
    } catch (const NotFound&) {
      require(!cut.created, "the store is gone");
      created_ = false;
    }
    history_.resize(cut.begun + 1);
    while (history_.size() > cut.promised && history_.back() != state) history_.pop_back();
    require(history_.size() > cut.promised, "the state is none of steps " +
                                                std::to_string(cut.promised) + " to " +
                                                std::to_string(cut.begun) + ": " + state);
    promised_ = begun_ = history_.size() - 1;
  }

  void check_backup(const Cut& cut) {
    try {
      require(state_in(backup_path_, workload_) == backup_state_, "the backup is not whole");
    } catch (const NotFound&) {
      require(!cut.backed_up, "the backup is gone");
      require(!fs::exists(backup_path_ / "rows"), "a part of a backup could become a store");
    } catch (const InvalidArgument&) {
      require(!cut.backed_up, "the backup is refused");
    }
    fs::remove_all(backup_path_);
  }

  const TempDir temp_;
  const fs::path root_ = temp_ / "disk";
  const fs::path path_ = root_ / "data" / "store";
  const fs::path backup_path_ = root_ / "backup";
  Random random_;
  const Workload& workload_;
  const Filter dropped_syncs_;
  std::vector<std::string> history_;  // The state after each step.
  std::string backup_state_;
  std::string where_;

  // The hook reads these from any thread.
  std::atomic<const char*> phase_ = "";
  std::atomic<size_t> promised_ = 0;
  std::atomic<size_t> begun_ = 0;
  std::atomic<bool> created_ = false;
  std::atomic<bool> backed_up_ = false;
  std::atomic<bool> is_cut_ = false;
};

void survive(const Workload& workload, uint64_t usual_rounds) {
  Tally tally;
  for (const uint64_t seed : seeds(usual_rounds)) {
    ASSERT_EQ(Round(seed, workload).run(tally), "") << "seed " << seed;
  }
  for (const auto& [moment, cuts] : tally) std::cout << cuts << " cuts in " << moment << "\n";
}

TEST(PowerCuts, LeaveWholeBatchesAndAllThatWasSynced) { survive(batches, 12); }

TEST(PowerCuts, LeaveSoundObjects) { survive(objects, 3); }

TEST(PowerCuts, AtEachStepOfCreationLeaveADirectoryThatOpens) {
  const TempDir temp;
  const TempDir elsewhere;
  SimulatedDisk disk(temp.path());
  Random random(seeds(1).at(0));
  std::set<Image> images;
  disk.set_hook([&](const Operation& /*operation*/) {
    for (int i = 0; i < 4 && !fs::exists(temp / "tenure.format"); ++i) {
      images.insert(disk.after_power_cut(random));
    }
    return 0;
  });
  open_on(disk, options_for(temp.path()));
  EXPECT_GT(images.size(), 1U);
  for (const Image& image : images) {
    write_image(image, elsewhere.path());
    SimulatedDisk next(elsewhere.path());
    EXPECT_EQ(open_on(next, options_for(elsewhere.path()))->stats().keys, 0);
  }
}

TEST(PowerCuts, ExposeASyncThatDoesNothing) {
  const auto of_file = [](const char* part) -> Filter {
    return [=](const Operation& op) { return op.kind == Kind::sync && op.names(part); };
  };
  const auto of_directory = [](bool of_rows) -> Filter {
    return [=](const Operation& op) {
      return op.kind == Kind::sync_directory && op.names("rows") == of_rows;
    };
  };
  const std::map<std::string, Filter> faults{{"segments", of_file(".journal")},
                                             {"manifests", of_file("MANIFEST")},
                                             {"the format", of_file("tenure.format")},
                                             {"the directory", of_directory(false)},
                                             {"rows/", of_directory(true)}};
  for (const auto& [name, fault] : faults) {
    Tally tally;
    bool caught = false;
    for (uint64_t seed = 0; seed < 200 && !caught; ++seed) {
      caught = !Round(seed, batches, fault).run(tally).empty();
    }
    EXPECT_TRUE(caught) << "no sync of " << name;
  }
}

}  // namespace
}  // namespace tenure::test
