#include "embedded/rocksdb/descriptor.h"

#include <fcntl.h>
#include <tenure/error.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace tenure::embedded {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view pin_prefix = "/proc/self/fd/";

}  // namespace

// The umask decides who may use a new file.
Descriptor::Descriptor(const fs::path& path, int flags)
    : number_(::open(path.c_str(), flags | O_CLOEXEC, 0666)) {
  if (number_ < 0) throw_file_error("open", path, errno);
}

Descriptor::~Descriptor() { ::close(number_); }

fs::path Descriptor::pinned_path(const fs::path& otherwise) const {
  const fs::path pinned = std::string(pin_prefix) + std::to_string(number_);
  return is_there(pinned) ? pinned : otherwise;
}

bool is_there(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

fs::path nearest_existing(fs::path path) {
  while (!is_there(path) && path.has_relative_path()) path = path.parent_path();
  return path;
}

std::string with_real_paths(std::string message) {
  for (size_t at = 0; (at = message.find(pin_prefix, at)) != std::string::npos; ++at) {
    const size_t size = message.find_first_not_of("0123456789", at + pin_prefix.size()) - at;
    std::error_code error;
    const std::string real = fs::read_symlink(message.substr(at, size), error);
    if (error) continue;
    message.replace(at, size, real);
    at += real.size() - 1;
  }
  return message;
}

void throw_file_error(std::string_view verb, const fs::path& path, int error) {
  throw StorageError("cannot " + std::string(verb) + " " + with_real_paths(path) + ": " +
                     std::generic_category().message(error));
}

}  // namespace tenure::embedded
