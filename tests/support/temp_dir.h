#pragma once

#include <filesystem>

namespace tenure::test {

// A new, private directory, removed with all that it holds by the process that made it.
class TempDir {
 public:
  TempDir();
  TempDir(const TempDir&) = delete;
  TempDir& operator=(const TempDir&) = delete;
  ~TempDir();

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
  int owner_;
};

}  // namespace tenure::test
