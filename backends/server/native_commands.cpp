// The server's side of store/native_protocol.h.

#include <absl/container/inlined_vector.h>

#include "server/session.h"
#include "store/native_protocol.h"
#include "store/parse_number.h"

namespace tenure::server {
namespace {

constexpr const char* malformed = "INVALID the native request is malformed";

// Takes a request's words from the front.
class Words {
 public:
  explicit Words(Args args) : rest_(args) {}

  bool empty() const { return rest_.empty(); }

  Args take(size_t count) {
    if (count > rest_.size()) fail(malformed);
    return std::exchange(rest_, rest_.subspan(count)).first(count);
  }

  uint64_t number(uint64_t most = UINT64_MAX) {
    const std::optional<uint64_t> value = parse_number<uint64_t>(take(1)[0]);
    if (!value || *value > most) fail(malformed);
    return *value;
  }

  Command command() {
    const CommandSpec* spec = find_command(take(1)[0]);
    if (spec == nullptr || spec->kind != CommandSpec::Kind::data) {
      fail("INVALID the batch has a command that this server's version of Tenure lacks");
    }
    const auto relative_times = static_cast<uint32_t>(number(UINT32_MAX));
    return {spec->op, take(number()), relative_times};
  }

  Guard guard() {
    const auto test =
        static_cast<Expectation::Test>(number(static_cast<uint64_t>(Expectation::Test::at_most)));
    const std::string_view operand = take(1)[0];
    return {command(), {test, operand}};
  }

 private:
  Args rest_;
};

void batch(Session& session, Args args) {
  Words words(args);
  const uint64_t flags = words.number(native::frees_memory | native::must_sync);
  absl::InlinedVector<Guard, 8> guards;
  for (uint64_t count = words.number(); count > 0; --count) guards.push_back(words.guard());
  absl::InlinedVector<Command, 16> commands;
  while (!words.empty()) commands.push_back(words.command());
  const BatchView view{guards, commands, (flags & native::frees_memory) != 0};
  const Replies& replies = session.execute(view);
  if ((flags & native::must_sync) != 0 && has_writes(view)) session.require_sync();

  Output& out = session.out;
  if (const std::optional<size_t> guard = replies.failed_guard()) {
    out.array(2);
    out.count(*guard);
    out.reply(replies.found());
    return;
  }
  out.array(1 + replies.size());
  out.integer(-1);
  for (size_t i = 0; i < replies.size(); ++i) out.reply(replies[i]);
}

void wait(Session& session, Args args) {
  const Millis timeout = std::clamp(Millis(integer_of(args[1])), Millis(0), Lifetime::longest);
  const auto answer = [&session](std::string_view /*key*/) {
    session.out.ok();
    return true;
  };
  session.wait(std::array{std::string(args[0])}, "list", timeout, answer, &Output::ok);
}

void expire(Session& session, Args args) {
  const uint64_t limit = Words(args).number();
  const ExpiryStep step =
      session.server.options.read_only ? ExpiryStep{} : session.server.database->expire_step(limit);
  session.out.array(2);
  session.out.count(step.removed);
  session.out.integer(step.more_due ? 1 : 0);
}

void stats(Session& session, Args /*args*/) {
  const auto numbers = native::encode_stats(session.server.database->stats());
  session.out.array(numbers.size());
  for (const int64_t number : numbers) session.out.integer(number);
}

}  // namespace

std::vector<CommandSpec> native_commands() {
  using enum CommandSpec::Kind;
  return {
      {native::batch_command, -3, alone, batch},
      {native::wait_command, 3, alone, wait},
      {native::expire_command, 2, alone, expire},
      {native::stats_command, 1, alone, stats},
  };
}

}  // namespace tenure::server
