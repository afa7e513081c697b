// usage: script_runner URL BACKUP_DIRECTORY [NAMESPACE SEED FIRST_STEP]...
// Opens the store and runs until it is killed. SIGUSR1 starts the first namespace's script, and
// SIGUSR2 a backup. It tells what happens as reports.h says, and failures go to standard error.

#include <unistd.h>

#include <csignal>
#include <iostream>
#include <span>
#include <thread>

#include "reports.h"
#include "script.h"

namespace tenure::test {
namespace {

constexpr int most_steps = 1000;

void tell(char event) {
  if (write(STDOUT_FILENO, &event, 1) != 1) std::abort();
}

sigset_t only(int signal) {
  sigset_t set;
  sigemptyset(&set);
  sigaddset(&set, signal);
  return set;
}

void wait_for(int signal) {
  const sigset_t set = only(signal);
  sigwait(&set, &signal);
}

// Returns true if it ran out of steps, and false if one's outcome is unknown.
bool follow(const Domain& domain, std::span<char*> args) {
  std::optional<Script> script;
  const int first = std::stoi(args[2]);
  for (int number = first; number < first + most_steps;) {
    try {
      if (!script) {
        script.emplace(domain.get_namespace(args[0]), std::stoul(args[1]),
                       [] { std::this_thread::sleep_for(Script::moment); });
      }
      tell(script->take_step(number) ? report::written : report::refused);
      ++number;
    } catch (const Unavailable&) {
      continue;  // That promises that nothing was written.
    } catch (const OutcomeUnknown&) {
      tell(report::in_doubt);
      return false;
    }
  }
  return true;
}

void back_up_when_asked(Store& store, const char* directory) try {
  wait_for(SIGUSR2);
  store.backup(directory);
  tell(report::backed_up);
} catch (const Error&) {
  tell(report::backup_failed);
}

// A step in the background meets the owner's death as any call does.
void complain(const Error& error) {
  if (dynamic_cast<const Unavailable*>(&error) != nullptr) return;
  if (dynamic_cast<const OutcomeUnknown*>(&error) == nullptr) std::cerr << error.what() << '\n';
}

[[noreturn]] void run(std::span<char*> args) {
  for (const int signal : {SIGUSR1, SIGUSR2}) {
    const sigset_t set = only(signal);
    pthread_sigmask(SIG_BLOCK, &set, nullptr);
  }
  const auto store = Store::open(args[0], {.on_background_error = complain});
  const Domain domain = Domain::open(store, "shop");
  const std::jthread backup(back_up_when_asked, std::ref(*store), args[1]);
  tell(report::opened);
  wait_for(SIGUSR1);
  for (args = args.subspan(2); args.size() >= 3 && !follow(domain, args);) args = args.subspan(3);
  tell(report::out_of_steps);
  for (;;) pause();
}

}  // namespace
}  // namespace tenure::test

int main(int argc, char** argv) {
  if (argc < 3) return 2;
  tenure::test::run(std::span(argv, argc).subspan(1));
}
