// The tenure command, from its start to its exit, beside 10 and 100,000 other objects. Each counter
// is in microseconds.

#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>
#include <tenure/tenure.h>

#include "survey.h"
#include "workload.h"

namespace tenure::bench {
namespace {

// A shell starts it, since forking this process takes longer the more memory it has.
double time_program(std::vector<std::string> words, const std::string& input = {}) {
  constexpr int runs = 5;
  const std::string script = absl::StrCat(R"(TIMEFORMAT=%3R; time for run in {1..)", runs,
                                          R"(}; do "$@" </dev/stdin >/dev/null || exit; done)");
  words.insert(words.begin(), {"bash", "-c", script, "bash"});
  const test::ProcessResult result =
      test::run(words, {.input = input, .environment = {"LC_ALL=C"}});
  if (result.status != 0) throw std::runtime_error(result.err);
  const size_t last_line = result.err.find_last_of('\n', result.err.size() - 2) + 1;
  return 1e6 * std::stod(result.err.substr(last_line)) / runs;
}

void survey_command(const Site& site, size_t size, benchmark::UserCounters& counters) {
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
  counters["empty_program"] = time_program({"/bin/true"});
}

[[maybe_unused]] const bool registered = [] {
  for (const std::string backend : {"rocksdb", "attached", "redis"}) {
    for (const size_t size : {10, 100'000}) {
      add_survey("cli", backend, size, survey_command);
    }
  }
  return true;
}();

}  // namespace
}  // namespace tenure::bench
