#include "file_streams.h"

#include <tenure/error.h>

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <system_error>
#include <tuple>

#include "progress.h"

namespace tenure::cli {
namespace {

namespace fs = std::filesystem;

std::string last_error() { return std::generic_category().message(errno); }

// So that the rename outlasts a power cut. Not every directory can be opened, or synced.
void try_to_sync(const fs::path& directory) {
  const int descriptor = open(directory.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return;
  fsync(descriptor);
  close(descriptor);
}

}  // namespace

InputFile::InputFile(const std::string& path)
    : name_(path == "-" ? "standard input" : path),
      descriptor_(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
  std::error_code ignored;
  if (descriptor_ >= 0 && (path == "-" || !fs::is_directory(path, ignored))) return;
  const std::string cause = descriptor_ < 0 ? last_error() : "it is a directory";
  if (descriptor_ >= 0) close(descriptor_);
  throw InvalidArgument("cannot read " + name_ + ": " + cause);
}

InputFile::~InputFile() { close(descriptor_); }

std::streamsize InputFile::xsgetn(char* bytes, std::streamsize most) {
  while (true) {
    throw_if_interrupted();
    const ssize_t size = read(descriptor_, bytes, static_cast<size_t>(most));
    if (size >= 0) return size;
    if (errno != EINTR) throw Error("cannot read " + name_ + ": " + last_error());
  }
}

OutputFile::OutputFile(const std::string& path) : name_(path == "-" ? "standard output" : path) {
  // A closed pipe and a limit on the size of files become errors like any other.
  std::ignore = std::signal(SIGPIPE, SIG_IGN);
  std::ignore = std::signal(SIGXFSZ, SIG_IGN);
  std::error_code error;
  if (path == "-" || path == "/dev/stdout") {
    descriptor_ = dup(STDOUT_FILENO);
  } else if (fs::exists(path, error) && !fs::is_regular_file(path, error)) {
    descriptor_ = open(path.c_str(), O_WRONLY | O_CLOEXEC);
  } else {
    // A link stays, and what it leads to is replaced.
    path_ = fs::weakly_canonical(fs::current_path() / path, error);
    if (error) throw Error("cannot write to " + name_ + ": " + error.message());
    draft_ = path_.parent_path() / "tenure-partial-XXXXXX";
    descriptor_ = mkostemp(draft_.data(), O_CLOEXEC);
  }
  if (descriptor_ < 0) fail();
}

OutputFile::~OutputFile() {
  close(descriptor_);
  if (!draft_.empty()) unlink(draft_.c_str());
}

void OutputFile::finish() {
  if (draft_.empty()) return;
  if (fsync(descriptor_) != 0 || std::rename(draft_.c_str(), path_.c_str()) != 0) fail();
  draft_.clear();
  try_to_sync(path_.parent_path());
}

std::streamsize OutputFile::xsputn(const char* bytes, std::streamsize size) {
  for (std::streamsize done = 0; done < size;) {
    throw_if_interrupted();
    const ssize_t written = write(descriptor_, bytes + done, static_cast<size_t>(size - done));
    if (written < 0 && errno != EINTR) fail();
    if (written > 0) done += written;
  }
  return size;
}

void OutputFile::fail() const {
  const std::string cause = last_error();
  throw Error("cannot write to " + name_ + ": " + cause);
}

}  // namespace tenure::cli
