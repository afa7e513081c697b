#include "testing/scratch.h"

#include "layout/text.h"

#include <tenure/error.h>

#include <absl/cleanup/cleanup.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <fstream>
#include <iterator>
#include <system_error>

namespace tenure::engine {
namespace {

// `command -p` finds rm whatever PATH says.
constexpr const char* watcher_script = R"(read -r line; command -p rm -rf -- "$1"; kill -9 0)";
constexpr const char* output_file = "output";

struct Placement {
  pid_t group = 0;  // Zero for a new one.
  std::optional<int> input = {};
  std::string output = "/dev/null";
};

[[noreturn]] void throw_system_error(int error) {
  throw std::system_error(error, std::generic_category());
}

// The child keeps none of our descriptors: a test or its runner may be waiting for one to close.
pid_t spawn(std::vector<std::string> command, const Placement& placement) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  const absl::Cleanup destroy = [&] {
    posix_spawn_file_actions_destroy(&files);
    posix_spawnattr_destroy(&attributes);
  };
  if (placement.input) {
    posix_spawn_file_actions_adddup2(&files, *placement.input, STDIN_FILENO);
  } else {
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  }
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, placement.output.c_str(),
                                   O_WRONLY | O_CREAT, S_IRUSR | S_IWUSR);
  posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
  posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  posix_spawnattr_setpgroup(&attributes, placement.group);

  std::vector<char*> argv;
  argv.reserve(command.size() + 1);
  for (std::string& word : command) argv.push_back(word.data());
  argv.push_back(nullptr);
  pid_t child = 0;
  const int error = posix_spawnp(&child, argv[0], &files, &attributes, argv.data(), environ);
  if (error != 0) throw_system_error(error);
  return child;
}

void reap(pid_t child) { TEMP_FAILURE_RETRY(waitpid(child, nullptr, 0)); }

}  // namespace

Scratch::Scratch() : owner_(getpid()) {
  try {
    // Canonical, since a URL's path cannot start with two slashes.
    std::string name =
        std::filesystem::canonical(std::filesystem::temp_directory_path()) / "tenure-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) throw_system_error(errno);
    directory_ = name;
    pin_ = open(name.c_str(), O_PATH | O_CLOEXEC);
    if (pin_ < 0) throw_system_error(errno);
    start_watcher();
  } catch (const std::system_error& error) {
    clean_up();
    throw StorageError(
        cat("cannot make a temporary directory; check TMPDIR: ", error.code().message()));
  }
}

Scratch::~Scratch() { clean_up(); }

void Scratch::start_watcher() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw_system_error(errno);
  pipe_ = ends[1];
  const absl::Cleanup close_other_end = [&] { close(ends[0]); };
  watcher_ =
      spawn({"/bin/sh", "-c", watcher_script, "tenure-sandbox", directory_}, {.input = ends[0]});
}

void Scratch::clean_up() noexcept {
  if (getpid() == owner_) {
    if (watcher_) {
      kill(-*watcher_, SIGKILL);
      reap(*watcher_);
    }
    if (program_) reap(*program_);
    std::error_code ignored;
    if (!directory_.empty()) std::filesystem::remove_all(directory_, ignored);
  }
  if (pipe_ >= 0) close(pipe_);
  if (pin_ >= 0) close(pin_);
}

std::string Scratch::socket_path(std::string_view name) const {
  std::string plain = directory_ / name;
  if (plain.size() < sizeof(sockaddr_un::sun_path)) return plain;
  return cat("/proc/", owner_, "/fd/", pin_, "/", name);
}

void Scratch::start(std::vector<std::string> command) {
  program_ = spawn(std::move(command), {.group = *watcher_, .output = directory_ / output_file});
}

bool Scratch::program_is_running() {
  if (program_ && waitpid(*program_, nullptr, WNOHANG) != 0) program_.reset();
  return program_.has_value();
}

std::string Scratch::program_output() const {
  std::ifstream file(directory_ / output_file);
  return {std::istreambuf_iterator<char>(file), {}};
}

}  // namespace tenure::engine
