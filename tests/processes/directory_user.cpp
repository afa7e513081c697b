// usage: directory_user URL hold|count|abandon|global|flood|late
//   hold     keeps the store open until SIGUSR1, then closes it
//   count    increments "count" until SIGUSR1. It writes '>' before each call, then '+' if that
//            returned and '?' if its outcome is unknown
//   abandon  increments "count" and exits without closing
//   global   increments "count" and leaves the store to a global variable's destructor
//   flood    writes 2,000 large values, then exits without closing, while they are being folded
//   late     in a global's destructor: reads one, writes them all, reads again and backs up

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

void flood(tenure::Store& store) {
  for (int i = 0; i < 2000; ++i) store.set(std::to_string(i), std::string(12'000, 'v'));
}

void report_on(const auto& call) try {
  call();
  say(" done");
} catch (const tenure::Unavailable&) {
  say(" refused");
}

struct LateUser {
  ~LateUser() {
    if (!store) return;
    report_on([&] { store->get("0"); });
    flood(*store);
    report_on([&] { store->get("0"); });
    report_on([&] { store->backup(backup_path); });
  }

  std::shared_ptr<tenure::Store> store;
  std::string backup_path;
} late_user;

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
  leaves_it_open = task != "hold" && task != "count";
  if (task == "flood") {
    flood(*store);
    std::exit(0);
  }
  if (task == "late") {
    const std::string url = argv[1];
    late_user.backup_path = url.substr(url.find(':') + 1) + ".backup";
    late_user.store = store;
    return 0;
  }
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
