#include "crash_site.h"

#include <algorithm>
#include <thread>

#include "reports.h"
#include "support/backend.h"
#include "support/directory_lock.h"

namespace tenure::test {
namespace {

using namespace std::chrono_literals;
namespace fs = std::filesystem;

bool is_step(char event) { return event == report::written || event == report::refused; }

// Such a directory is where any new store starts from.
bool holds_nothing(const fs::path& directory) {
  std::error_code absent;
  return std::ranges::all_of(fs::directory_iterator(directory, absent),
                             [](const fs::path& file) { return file.filename() == "tenure.lock"; });
}

}  // namespace

size_t Runner::steps_returned() const { return std::ranges::count_if(process.out(), is_step); }

void Runner::kill() {
  process.signal(SIGKILL);
  EXPECT_EQ(process.wait().status, 128 + SIGKILL);
}

CrashSite::CrashSite(uint32_t seed, std::string options) : options_(std::move(options)) {
  for (size_t i = 0; i < script_count; ++i) {
    replays_.emplace_back("script-" + std::to_string(i), (seed * script_count) + i);
  }
}

std::string CrashSite::url() const {
  return "rocksdb:" + path().string() + "?expiry_interval=5ms" + options_;
}

Runner& CrashSite::start(const std::vector<size_t>& scripts) {
  std::vector<std::string> command{TENURE_SCRIPT_RUNNER, url(), backup_path()};
  std::vector<Replay*> replays;
  for (const size_t index : scripts) {
    replays.push_back(&replays_.at(index));
    std::ranges::copy(replays.back()->arguments(), std::back_inserter(command));
  }
  return runners_.emplace_back(command, std::move(replays));
}

int CrashSite::owner() const { return lock_holder(path()); }

int CrashSite::oldest_segment() const {
  int oldest = 0;
  std::error_code absent;
  for (const fs::directory_entry& file : fs::directory_iterator(path(), absent)) {
    const std::string name = file.path().filename();
    if (name.find(".journal") == std::string::npos) continue;
    if (oldest == 0 || std::stoi(name) < oldest) oldest = std::stoi(name);
  }
  return oldest;
}

int CrashSite::end_runners() {
  int killed = 0;
  for (Runner& runner : runners_) {
    killed += static_cast<int>(runner.process.running());
    runner.kill();
    EXPECT_EQ(runner.process.err(), "");
    auto script = runner.scripts.begin();
    for (const char event : runner.process.out()) {
      if (is_step(event)) (*script)->note_returned(event);
      if (event == report::in_doubt) ++script;
    }
  }
  runners_.clear();
  std::this_thread::sleep_for(Script::moment);  // The last step's, if it was cut short.
  return killed;
}

bool CrashSite::verify_backup(size_t steps) {
  const std::string backup = "rocksdb:" + backup_path().string();
  std::shared_ptr<Store> store;
  try {
    store = Store::open(backup + (holds_nothing(backup_path()) ? "?read_only=true" : ""));
  } catch (const InvalidArgument& refusal) {
    EXPECT_TRUE(fs::exists(backup_path() / "backup.incomplete")) << refusal.what();
  } catch (const NotFound& refusal) {
    EXPECT_TRUE(holds_nothing(backup_path())) << refusal.what();
  }
  const bool complete = store != nullptr;
  if (complete) {
    const Domain copy = Domain::open(std::move(store), "shop", {.create = false});
    for (Replay& replay : replays_) EXPECT_TRUE(replay.once_held(copy, std::exchange(steps, 0)));
    EXPECT_EQ(copy.check(), std::vector<Problem>{});
  }
  fs::remove_all(backup_path());
  return complete;
}

void CrashSite::verify(Look look) {
  const bool read_only = look == Look::read_only && has_namespaces_;
  const Domain domain = Domain::open(url() + (read_only ? "&read_only=true" : ""), "shop");
  for (Replay& replay : replays_) {
    if (!has_namespaces_) domain.ensure_namespace(replay.name());
    EXPECT_TRUE(replay.is_held_by(domain));
  }
  has_namespaces_ = true;
  EXPECT_EQ(domain.check(), std::vector<Problem>{});
}

void CrashSite::verify_no_debris() {
  const auto clock = std::make_shared<ManualClock>();
  const Domain domain = Domain::open(Store::open(url(), {.clock = clock}), "shop");
  for (const Replay& replay : replays_) {
    // Unlike clear() and run_gc(), this leaves alone whatever no name leads to.
    const Namespace ns = domain.get_namespace(replay.name());
    for (int pass = 0; pass < 3; ++pass) {
      for (const std::string& name : ns.names()) {
        const Object object = ns.object(name);
        if (object.is_reference() || !object.has_referrers()) ns.erase(name);
      }
    }
  }
  clock->advance(24h);
  EXPECT_TRUE(eventually([&] { return !domain.expire_step(100'000).more_due; }));
  std::vector<std::string> left = keys_of(*domain.store(), "tenure:{shop:*");
  std::erase_if(left, [](const std::string& key) { return key.ends_with("}:namespace"); });
  EXPECT_EQ(left, std::vector<std::string>{});
}

int CrashSite::steps_taken() const {
  int steps = 0;
  for (const Replay& replay : replays_) steps += replay.steps_taken();
  return steps;
}

}  // namespace tenure::test
