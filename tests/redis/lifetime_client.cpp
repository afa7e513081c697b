// lifetime_client URL MINUTES: with its wall clock that far ahead, stores objects and takes a lock,
// each for ten minutes. Then it prints how many minutes its clock is ahead of the server's, and how
// many it sees left on each object.

#include <sys/syscall.h>
#include <tenure/tenure.h>
#include <unistd.h>

#include <ctime>
#include <iostream>

namespace {
time_t seconds_ahead = 0;
}  // namespace

// Takes the place of the C library's, for every library in this process.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" int clock_gettime(clockid_t clock, timespec* time) noexcept {
  if (syscall(SYS_clock_gettime, clock, time) != 0) return -1;
  if (clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE) time->tv_sec += seconds_ahead;
  return 0;
}

int main(int argc, char** argv) {
  using namespace std::chrono;
  if (argc != 3) return 2;
  seconds_ahead = 60 * std::stol(argv[2]);
  const tenure::Domain domain = tenure::Domain::open(argv[1], "shop");
  const tenure::Namespace ns = domain.ensure_namespace("main");
  const tenure::Value tree = tenure::from_json("[[1], [2]]");
  ns.set("scalar", 1, tenure::Policy::ttl(10min));
  ns.set("tree", tree, tenure::Policy::ttl(10min));
  ns.set("sliding", tree, tenure::Policy::sliding(10min));
  tenure::Lock lock = ns.lock("job", {.ttl = 10min});
  domain.run_gc();
  std::cout << round<minutes>(system_clock::now() - domain.store()->now()).count();
  for (const char* name : {"scalar", "tree", "sliding"}) {
    std::cout << ' ' << round<minutes>(ns.object(name).remaining_ttl().value_or(0ms)).count();
  }
  return !lock.lost() && lock.unlock() ? 0 : 1;
}
