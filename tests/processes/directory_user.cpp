// usage: directory_user URL hold|count|abandon|global
//   hold     keeps the store open until SIGUSR1, then closes it
//   count    increments "count" until SIGUSR1. It writes '>' before each call, then '+' if that
//            returned and '?' if its outcome is unknown
//   abandon  increments "count" and exits without closing
//   global   increments "count" and leaves the store to a global variable's destructor

#include <tenure/store.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <iostream>

namespace {

std::atomic<bool> told_to_close = false;
std::shared_ptr<tenure::Store> global_store;
bool leaves_it_open = false;

void say(const char* text) { std::cout << text << std::flush; }

}  // namespace

// LeakSanitizer asks. At exit RocksDB drops an open store's queued compaction without freeing it.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" int __lsan_is_turned_off() { return leaves_it_open ? 1 : 0; }

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const std::string_view task = argv[2];
  std::signal(SIGUSR1, [](int /*number*/) { told_to_close = true; });
  const auto store = tenure::Store::open(argv[1]);
  say("ready");
  leaves_it_open = task == "global" || task == "abandon";
  if (task == "global") {
    global_store = store;
    store->increment("count");
    return 0;
  }
  if (task == "abandon") {
    store->increment("count");
    std::exit(0);
  }
  while (!told_to_close) {
    usleep(task == "count" ? 200 : 2000);
    if (task != "count") continue;
    say(">");
    try {
      store->increment("count");
      say("+");
    } catch (const tenure::OutcomeUnknown&) {
      say("?");
    }
  }
}
