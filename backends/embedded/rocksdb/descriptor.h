#pragma once

// Open files, the paths that lead to them, and how a message names them.

#include <filesystem>
#include <string>
#include <string_view>

namespace tenure::embedded {

// Owns a file descriptor.
class Descriptor {
 public:
  // Takes the flags of open(2). Throws StorageError.
  Descriptor(const std::filesystem::path& path, int flags);
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor();

  int get() const { return number_; }
  // A path that leads to this file wherever it is moved. Without /proc it is `otherwise`.
  std::filesystem::path pinned_path(const std::filesystem::path& otherwise) const;

 private:
  int number_;
};

// False also if that cannot be told. Whatever uses the path next reports why.
bool is_there(const std::filesystem::path& path);
// An absolute path, or the nearest of its parents that is there.
std::filesystem::path nearest_existing(std::filesystem::path path);

// A message with each pinned path replaced by the place where its file now is.
std::string with_real_paths(std::string message);

// Throws StorageError: "cannot VERB PATH: cause". `error` is an errno value.
[[noreturn]] void throw_file_error(std::string_view verb, const std::filesystem::path& path,
                                   int error);

}  // namespace tenure::embedded
