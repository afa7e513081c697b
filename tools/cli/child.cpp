#include "child.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>

#include "command.h"
#include "output.h"

namespace tenure::cli {
namespace {

// Exit statuses, as shells give them.
constexpr int cannot_run = 126;
constexpr int no_such_program = 127;
constexpr int ended_by_signal = 128;

sigset_t handled_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2}) {
    sigaddset(&signals, signal);
  }
  return signals;
}

bool has_terminal() {
  const int terminal = open("/dev/tty", O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (terminal >= 0) close(terminal);
  return terminal >= 0;
}

std::vector<std::string> environment_with(const std::string& variable, const std::string& value) {
  const std::string prefix = variable + '=';
  std::vector<std::string> entries{prefix + value};
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (!std::string_view(*entry).starts_with(prefix)) entries.emplace_back(*entry);
  }
  return entries;
}

std::vector<char*> pointers_to(std::vector<std::string>& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  for (size_t i = 0; i < texts.size(); ++i) pointers[i] = texts[i].data();
  return pointers;
}

[[noreturn]] void fail_to_run(const std::string& program, int error) {
  print_message("cannot run " + program + ": " + std::generic_category().message(error));
  throw ProgramFailed(error == ENOENT ? no_such_program : cannot_run);
}

}  // namespace

DeferredSignals::DeferredSignals() {
  const sigset_t signals = handled_signals();
  pthread_sigmask(SIG_BLOCK, &signals, &before_);
}

DeferredSignals::~DeferredSignals() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

Child::Child(std::vector<std::string> words, const std::string& variable, const std::string& value)
    : own_group_(!has_terminal()) {
  std::vector<std::string> environment = environment_with(variable, value);
  const std::vector<char*> argv = pointers_to(words);
  const std::vector<char*> envp = pointers_to(environment);
  // If our parent left it ignored, the program's status would be thrown away.
  std::signal(SIGCHLD, SIG_DFL);
  std::array<int, 2> report;  // Carries errno if the program cannot be run.
  if (pipe2(report.data(), O_CLOEXEC) != 0) fail_to_run(words.front(), errno);
  const pid_t parent = getpid();
  pid_ = fork();
  int error = pid_ < 0 ? errno : 0;
  if (pid_ == 0) {
    if (own_group_) setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent) _exit(cannot_run);
    pthread_sigmask(SIG_SETMASK, &deferred_.mask_before(), nullptr);
    execvpe(argv.front(), argv.data(), envp.data());
    error = errno;
    [[maybe_unused]] const ssize_t written = write(report[1], &error, sizeof error);
    _exit(cannot_run);
  }
  close(report[1]);
  if (read(report[0], &error, sizeof error) > 0) waitpid(pid_, nullptr, 0);
  close(report[0]);
  if (error != 0) fail_to_run(words.front(), error);
}

Child::~Child() {
  if (!status_) send(SIGKILL);
  waitpid(pid_, nullptr, 0);
}

std::optional<int> Child::wait_for(Millis limit) {
  using std::chrono::steady_clock;
  const sigset_t signals = handled_signals();
  const auto end = steady_clock::now() + limit;
  while (!has_ended()) {
    const std::chrono::nanoseconds left = end - steady_clock::now();
    if (left.count() <= 0) break;
    const std::chrono::seconds second(1);
    const timespec timeout{.tv_sec = left / second, .tv_nsec = (left % second).count()};
    siginfo_t info{};
    const int signal = sigtimedwait(&signals, &info, &timeout);
    // A terminal's keys signal the whole job, so the program has those already.
    const bool typed = !own_group_ && info.si_code == SI_KERNEL && signal != SIGHUP;
    if (signal > 0 && signal != SIGCHLD && !typed) send(signal);
  }
  return status_;
}

void Child::end(Millis grace) {
  send(SIGTERM);
  send(SIGCONT);
  wait_for(grace);
  send(SIGKILL);
}

void Child::send(int signal) const { kill(own_group_ ? -pid_ : pid_, signal); }

bool Child::has_ended() {
  siginfo_t info{};
  waitid(P_PID, static_cast<id_t>(pid_), &info, WEXITED | WNOHANG | WNOWAIT);
  if (info.si_pid == 0) return false;
  status_ = info.si_status + (info.si_code == CLD_EXITED ? 0 : ended_by_signal);
  return true;
}

}  // namespace tenure::cli
