// The tenure command, from its start to its exit, beside 10 and 100,000 other objects. Each counter
// is in microseconds.

#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>
#include <tenure/tenure.h>

#include "site.h"
#include "survey.h"
#include "workload.h"

namespace tenure::bench {
namespace {

double time_program(const std::vector<std::string>& words, const std::string& input = {}) {
  return median_micros(
      [&] {
        const test::ProcessResult result = test::run(words, {.input = input});
        if (result.status != 0) throw std::runtime_error(result.err);
      },
      std::chrono::milliseconds(100));
}

void survey_command(const std::string& backend, size_t size, benchmark::UserCounters& counters) {
  const Site site(backend);
  Array rows;
  {
    std::vector<Namespace::Entry> entries;
    for (size_t i = 0; i < size; ++i) {
      entries.emplace_back(Workload::key(i), i);
      rows.push_back(Workload::key(i));
    }
    const Namespace ns = Domain::open(site.url(), "default").ensure_namespace("main");
    ns.set_many(entries);
    ns.set("ada", Map{{"cart", Array{"tea"}}}, Policy::sliding(std::chrono::hours(1)));
  }
  const auto time = [&](const char* name, const char* line, const std::string& input = {}) {
    std::vector<std::string> words = absl::StrSplit(line, ' ');
    words.insert(words.begin(), {TENURE_COMMAND, "--url", site.url()});
    counters[name] = time_program(words, input);
  };
  time("help", "--help");
  time("get", "get main/ada/cart");
  time("push", "push main/ada/cart 1");
  time("incr", "incr main/visits");
  time("ttl", "ttl main/ada");
  time("ls_all", "ls main");
  time("check_all", "check");
  time("set_all", "set main/document --file -", to_json(rows));
  time("get_all", "get main/document");
  if (backend == "redis")
    counters["redis_cli"] = time_program({"redis-cli", "-u", site.url(), "ping"});
}

const bool registered = [] {
  for (const std::string backend : {"rocksdb", "attached", "redis"}) {
    for (const size_t size : {10, 100'000}) {
      add_survey(absl::StrCat("survey/cli/", backend, "/", size),
                 std::bind_front(survey_command, backend, size));
    }
  }
  return true;
}();

}  // namespace
}  // namespace tenure::bench
