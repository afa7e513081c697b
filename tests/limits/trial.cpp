#include "limits/trial.h"

#include <absl/base/config.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <sstream>

#include "support/process.h"
#include "support/process_usage.h"
#include "support/temp_dir.h"

namespace tenure::test {
namespace {

// A sanitizer maps terabytes for itself.
#if defined(ABSL_HAVE_ADDRESS_SANITIZER) || defined(ABSL_HAVE_THREAD_SANITIZER)
constexpr bool can_cap = false;
#else
constexpr bool can_cap = true;
#endif

// What a refusal may use beside its input.
constexpr size_t headroom_mib = 64;
constexpr size_t mib = size_t{1} << 20U;
// Ends a call that runs away.
constexpr unsigned most_seconds = 500;

void cap_memory() {
  const rlim_t bytes = process_status("VmData") + headroom_mib * mib;
  const rlimit cap{bytes, bytes};
  if (can_cap && setrlimit(RLIMIT_DATA, &cap) != 0) throw std::runtime_error("cannot cap memory");
}

size_t texts_in(const Reply& reply) {
  size_t texts = reply.kind() == Reply::Kind::text ? 1 : 0;
  for (const Reply& item : reply.items()) texts += texts_in(item);
  return texts;
}

// Empty if it is refused with these words.
std::string fault_of(const Attempt& attempt, const std::string& mentions) {
  try {
    attempt.call();
    return "it was not refused";
  } catch (const LimitExceeded& error) {
    return std::string_view(error.what()).find(mentions) == std::string::npos ? error.what() : "";
  } catch (const std::exception& error) {
    return error.what();
  }
}

int refuse_here(const Refusal& refusal, const std::string& url) {
  alarm(most_seconds);
  const auto store = std::make_shared<WorkCounter>(Store::open(url + "?active_expiry=off"));
  const Domain domain = Domain::open(store, "limits");
  const Namespace ns = domain.ensure_namespace("main");
  ns.set_many({{"list", Array{}}, {"dict", Map{}}, {"set", ValueSet{}}});
  const std::vector<Attempt> attempts = refusal.prepare(ns);

  cap_memory();
  Outcome worst;
  for (const Attempt& attempt : attempts) {
    store->writes = 0;
    store->texts_read = 0;
    const double start = cpu_seconds();
    std::string fault = fault_of(attempt, refusal.mentions);
    worst.cpu_seconds = std::max(worst.cpu_seconds, cpu_seconds() - start);
    worst.texts_read = std::max(worst.texts_read, store->texts_read.load());
    if (store->writes != 0) fault += " it wrote to the store";
    if (!fault.empty()) worst.fault += attempt.name + ": " + fault + "; ";
  }
  std::printf("%f %zu\n", worst.cpu_seconds, worst.texts_read);
  std::fputs(worst.fault.c_str(), stderr);
  std::fflush(stdout);
  _exit(worst.fault.empty() ? 0 : 1);  // Closing the store may need more than the cap allows.
}

std::string describe(const ProcessResult& result) {
  return "status " + std::to_string(result.status) + ": " + result.err;
}

}  // namespace

void WorkCounter::execute(const BatchView& batch, Replies& replies) {
  StoreWrapper::execute(batch, replies);
  if (replies.refused()) return;
  for (const Command& command : batch.commands) {
    if (info(command.op).effect != CommandInfo::Effect::reads) ++writes;
  }
  size_t texts = 0;
  for (size_t i = 0; i < replies.size(); ++i) texts += texts_in(replies[i]);
  texts_read += texts;
  if (texts > longest_reply) longest_reply = texts;
}

Outcome try_capped(const Refusal& refusal, const std::string& url) {
  const ProcessResult result = Process([&] { return refuse_here(refusal, url); }).wait();
  Outcome outcome;
  if (result.status != 0) outcome.fault = describe(result);
  std::istringstream(result.out) >> outcome.cpu_seconds >> outcome.texts_read;
  return outcome;
}

Outcome try_capped(const CommandRefusal& refusal) {
  const TempDir directory;
  const std::string cap_kib = std::to_string((refusal.input_mib + headroom_mib) * 1024);
  const std::string script =
      "{ " + refusal.input + "; } | { " + (can_cap ? "ulimit -d " + cap_kib + "; " : "") +
      R"("$0" --url rocksdb:data )" + refusal.arguments + "; status=$?; times; exit $status; }";
  const ProcessResult result =
      run({"sh", "-c", script, TENURE_COMMAND}, {.directory = directory.path()});

  // The second line of `times` is the command's, as 0m0.25s 0m0.01s.
  Outcome outcome;
  std::istringstream times(result.out.substr(result.out.find('\n') + 1));
  char unit = 0;
  for (double minutes = 0, seconds = 0; times >> minutes >> unit >> seconds >> unit;) {
    outcome.cpu_seconds += 60 * minutes + seconds;
  }
  if (result.status != 2 || result.err.find(refusal.mentions) == std::string::npos) {
    outcome.fault = describe(result);
  } else if (std::filesystem::exists(directory / "data")) {
    outcome.fault = "it created the store";
  }
  return outcome;
}

bool is_sanitized() { return !can_cap; }

}  // namespace tenure::test
