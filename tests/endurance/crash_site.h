#pragma once

#include <deque>
#include <filesystem>
#include <list>

#include "replay.h"
#include "support/process.h"
#include "support/temp_dir.h"

namespace tenure::test {

// A running script_runner, and the scripts that it was given.
struct Runner {
  Runner(const std::vector<std::string>& command, std::vector<Replay*> given)
      : process(command), scripts(std::move(given)) {}

  Process process;
  std::vector<Replay*> scripts;

  bool has_reported(char event) const { return process.out().find(event) != std::string::npos; }
  size_t steps_returned() const;
  // Returns once the process has gone.
  void kill();
};

// A directory whose users are killed again and again, and what it must hold.
class CrashSite {
 public:
  static constexpr size_t script_count = 5;

  // `options` are added to the query of every URL.
  CrashSite(uint32_t seed, std::string options);

  std::filesystem::path path() const { return temp_ / "data"; }
  std::filesystem::path backup_path() const { return temp_ / "backup"; }

  // Starts a process that is to follow the scripts with these indexes.
  Runner& start(const std::vector<size_t>& scripts);
  // The id of the process that has the directory's lock, or zero.
  int owner() const;
  // The number of the journal's oldest segment, or zero.
  int oldest_segment() const;

  // Kills the runners that are left, and notes what they all reported. Returns how many it killed.
  int end_runners();
  // Expects the backup to hold the store as it was after at least `steps` of this round's first
  // script, or else to be refused. Returns whether it is complete, and removes it.
  bool verify_backup(size_t steps);
  // Expects every write that returned, and no broken rule. A read-only look leaves the recovery to
  // the next runner.
  enum class Look : uint8_t { read_only, recovering };
  void verify(Look look);
  // Expects that once the names are erased and time has passed, no key of an object is left.
  void verify_no_debris();
  int steps_taken() const;

 private:
  std::string url() const;

  TempDir temp_;
  std::string options_;
  bool has_namespaces_ = false;
  std::deque<Replay> replays_;
  std::list<Runner> runners_;
};

}  // namespace tenure::test
