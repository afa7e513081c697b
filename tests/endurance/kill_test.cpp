// SIGKILL at seeded moments of mixed work on a directory, for TENURE_ROUNDS rounds from the seed
// TENURE_SEED. Each round aims at one phase, and counts as a hit only on the evidence of the files.

#include <algorithm>
#include <array>
#include <cmath>
#include <iostream>
#include <map>
#include <random>
#include <set>
#include <thread>

#include "crash_site.h"
#include "reports.h"
#include "support/setting.h"

namespace tenure::test {
namespace {

using namespace std::chrono_literals;
using std::chrono::steady_clock;
namespace fs = std::filesystem;

// Then the directory is searched for debris, and the next seed has a new one.
constexpr int rounds_in_a_directory = 25;
// On a loaded machine kills come late, so more rounds follow until every phase has had one.
constexpr int most_extra_rounds = 300;
// About how often the list of files is seen to change.
constexpr unsigned changes_in_an_open = 12;
constexpr unsigned changes_in_a_backup = 18;
constexpr std::array options{"", "&sync=always", "", "&max_memory=64MiB"};
constexpr std::array phases{"a fold", "a recovery", "a takeover", "a backup"};

// As eventually(), but quick enough to see a phase that lasts for a millisecond.
void watch_for(const std::function<bool()>& condition) {
  const auto deadline = steady_clock::now() + 60s;
  while (!condition()) {
    if (steady_clock::now() > deadline) throw std::runtime_error("the runners are stuck");
    std::this_thread::sleep_for(200us);
  }
}

void watch(Runner& runner, const std::function<bool()>& condition) {
  watch_for([&] { return condition() || !runner.process.running(); });
}

// The files under a directory that may be changing, or not be there.
std::set<fs::path> files_under(const fs::path& directory) {
  std::set<fs::path> files;
  std::error_code error;
  for (fs::recursive_directory_iterator file(directory, error);
       !error && file != fs::recursive_directory_iterator(); file.increment(error)) {
    files.insert(file->path());
  }
  return files;
}

using Tally = std::map<std::string, int>;

class Rounds {
 public:
  Rounds(uint32_t seed, Tally& tally)
      : random_(seed), tally_(tally), site_(seed, options[seed % options.size()]) {
    kill_in_an_open();  // This one creates the directory.
    finish_round();
  }

  void play(int round) {
    constexpr std::array aims{&Rounds::kill_at_work, &Rounds::kill_in_a_fold,
                              &Rounds::kill_in_an_open, &Rounds::kill_in_a_takeover,
                              &Rounds::kill_in_a_backup};
    (this->*aims[round % aims.size()])();
    finish_round();
  }

  void finish() {
    site_.verify_no_debris();
    tally_["steps"] += site_.steps_taken();
  }

 private:
  void finish_round() {
    tally_["kills"] += site_.end_runners();
    site_.verify(one_in(5) ? CrashSite::Look::recovering : CrashSite::Look::read_only);
    ++tally_["rounds"];
  }

  bool one_in(unsigned count) { return random_() % count == 0; }

  // Short delays are as likely as long ones, so that brief phases are hit on any machine.
  void kill_within(std::chrono::microseconds longest, Runner& runner) {
    std::this_thread::sleep_for(longest *
                                std::pow(0.01, std::generate_canonical<double, 32>(random_)));
    runner.kill();
    ++tally_["kills"];
  }

  // Goes by the files that come and go in `directory`, not by time, so that the late parts of a
  // phase get their share however slow the disk is.
  void kill_in_phase(Runner& runner, const fs::path& directory, unsigned most_changes,
                     const std::function<bool()>& has_ended) {
    auto changes_left = random_() % (most_changes + 1);
    std::set<fs::path> files = files_under(directory);
    watch(runner, [&] {
      if (changes_left == 0 || has_ended()) return true;
      std::set<fs::path> earlier = std::exchange(files, files_under(directory));
      return earlier != files && --changes_left == 0;
    });
    kill_within(1ms, runner);
  }

  Runner& open(const std::vector<size_t>& scripts) {
    Runner& runner = site_.start(scripts);
    watch(runner, [&] { return runner.has_reported(report::opened); });
    return runner;
  }

  void let_it_work(Runner& runner, size_t most_steps) {
    const size_t steps = runner.steps_returned() + 1 + (random_() % most_steps);
    runner.process.signal(SIGUSR1);
    watch(runner, [&] {
      return runner.steps_returned() >= steps || runner.has_reported(report::out_of_steps);
    });
  }

  void kill_at_work() {
    Runner& runner = open({random_() % CrashSite::script_count});
    let_it_work(runner, 60);
    kill_within(10ms, runner);
  }

  // A fold begins by making this file, and ends by removing the oldest segment.
  void kill_in_a_fold() {
    Runner& runner = open({0});
    const auto written_at = [file = site_.path() / "rows/fold.new"] {
      std::error_code absent;
      return fs::last_write_time(file, absent);
    };
    const auto left_over = written_at();
    if (one_in(3)) let_it_work(runner, 100);
    const int segment = site_.oldest_segment();
    runner.process.signal(SIGUSR1);
    bool has_begun = false;
    watch(runner, [&] {
      has_begun = written_at() > left_over;
      return has_begun || site_.oldest_segment() != segment ||
             runner.has_reported(report::out_of_steps);
    });
    kill_in_phase(runner, site_.path(), 2,
                  [&] { return !has_begun || site_.oldest_segment() != segment; });
    if (has_begun && site_.oldest_segment() == segment) ++tally_["a fold"];
  }

  // A recovery begins with the lock, and ends by removing the segments that were left.
  void kill_in_an_open() {
    const int segment = site_.oldest_segment();
    Runner& runner = site_.start({});
    watch(runner, [&] { return site_.owner() == runner.process.pid(); });
    kill_in_phase(runner, site_.path(), changes_in_an_open,
                  [&] { return runner.has_reported(report::opened); });
    if (runner.has_reported(report::opened)) return;
    ++tally_[segment != 0 && site_.oldest_segment() == segment ? "a recovery" : "another open"];
  }

  // The owner dies under two attached writers, and then their successor as it recovers. The last
  // one takes over and writes on.
  void kill_in_a_takeover() {
    Runner& first = open({0});
    std::array attached{&open({1, 2}), &open({3, 4})};
    first.process.signal(SIGUSR1);
    attached[0]->process.signal(SIGUSR1);
    let_it_work(*attached[1], 10);
    kill_within(5ms, first);
    const int segment = site_.oldest_segment();
    int successor = 0;
    watch_for([&] { return (successor = site_.owner()) != 0; });
    if (successor != attached[0]->process.pid()) std::swap(attached[0], attached[1]);
    // Or it might finish the recovery before the evidence is taken.
    Process& last = attached[1]->process;
    last.signal(SIGSTOP);
    kill_in_phase(*attached[0], site_.path(), changes_in_an_open,
                  [&] { return site_.oldest_segment() != segment; });
    if (site_.oldest_segment() == segment) ++tally_["a takeover"];
    last.signal(SIGCONT);
    let_it_work(*attached[1], 20);
    kill_within(5ms, *attached[1]);
  }

  // The backup is the writer's own, or an attached process asks for it.
  void kill_in_a_backup() {
    Runner& writer = open({0});
    Runner& asker = one_in(3) ? open({}) : writer;
    let_it_work(writer, 20);
    const size_t steps = writer.steps_returned();
    asker.process.signal(SIGUSR2);
    const auto has_ended = [&] {
      return asker.has_reported(report::backed_up) || asker.has_reported(report::backup_failed);
    };
    // The owner first makes a copy of its own for an attached process.
    const bool owner_dies_first = &asker != &writer && one_in(2);
    if (owner_dies_first) kill_in_phase(writer, site_.path(), changes_in_a_backup, has_ended);
    watch(asker, [&] { return fs::exists(site_.backup_path()) || has_ended(); });
    kill_in_phase(asker, site_.backup_path(), changes_in_a_backup, has_ended);

    const bool returned = asker.has_reported(report::backed_up);
    EXPECT_TRUE(owner_dies_first || !asker.has_reported(report::backup_failed));
    if (!has_ended() && fs::exists(site_.backup_path())) ++tally_["a backup"];
    tally_["kills"] += site_.end_runners();
    const bool complete = site_.verify_backup(steps);
    EXPECT_TRUE(complete || !returned);
    ++tally_[complete ? "backups complete" : "backups refused"];
  }

  std::mt19937 random_;
  Tally& tally_;
  CrashSite site_;
};

TEST(Kills, LoseNoWriteThatReturnedAndBreakNoRule) {
  const int wanted = setting("TENURE_ROUNDS", rounds_in_a_directory);
  Tally tally;
  const auto has_hit_every_phase = [&] {
    return std::ranges::all_of(phases, [&](const char* phase) { return tally[phase] > 0; });
  };
  const auto goes_on = [&] {
    return !HasFailure() &&
           tally["rounds"] < wanted + (has_hit_every_phase() ? 0 : most_extra_rounds);
  };
  for (int seed = setting("TENURE_SEED", 0); goes_on(); ++seed) {
    SCOPED_TRACE("TENURE_SEED=" + std::to_string(seed));
    Rounds rounds(seed, tally);
    for (int round = 1; round < rounds_in_a_directory && goes_on(); ++round) {
      SCOPED_TRACE("round " + std::to_string(round));
      EXPECT_NO_THROW(rounds.play(round));
    }
    if (!HasFailure()) rounds.finish();
  }
  for (const auto& [what, count] : tally) std::cout << what << ": " << count << '\n';
  EXPECT_TRUE(HasFailure() || has_hit_every_phase());
}

}  // namespace
}  // namespace tenure::test
