#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <filesystem>

namespace tenure::test {

// The id of the other process that has the lock of a store's directory, or zero. A process that has
// the lock itself loses it by asking.
inline int lock_holder(const std::filesystem::path& directory) {
  const int file = open((directory / "tenure.lock").c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return 0;
  struct flock whole{};
  whole.l_type = F_WRLCK;
  fcntl(file, F_GETLK, &whole);
  close(file);
  return whole.l_pid;
}

}  // namespace tenure::test
