#pragma once

// What a process uses, as the kernel reports it.

#include <unistd.h>

#include <cstdint>
#include <ctime>
#include <fstream>
#include <stdexcept>
#include <string>

namespace tenure::test {

// A field of /proc/PID/status: a count such as "Threads", or a size in bytes such as "VmRSS".
inline uint64_t process_status(const std::string& field, int pid = getpid()) {
  std::ifstream status("/proc/" + std::to_string(pid) + "/status");
  for (std::string line; std::getline(status, line);) {
    if (!line.starts_with(field + ":")) continue;
    return std::stoull(line.substr(field.size() + 1)) * (line.ends_with(" kB") ? 1024 : 1);
  }
  throw std::runtime_error("the process's status has no " + field);
}

// Of all its threads so far.
inline double cpu_seconds(int pid = getpid()) {
  clockid_t clock{};
  timespec time{};
  if (clock_getcpuclockid(pid, &clock) != 0 || clock_gettime(clock, &time) != 0) {
    throw std::runtime_error("cannot read a process's CPU time");
  }
  return static_cast<double>(time.tv_sec) + (1e-9 * static_cast<double>(time.tv_nsec));
}

}  // namespace tenure::test
