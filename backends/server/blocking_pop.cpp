#include "server/blocking_pop.h"

#include <cmath>

#include "server/session.h"
#include "store/parse_number.h"

namespace tenure::server {
namespace {

// Nullopt for a wait with no end.
std::optional<Millis> timeout_of(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  const std::optional<double> seconds = parse_number<double>(text);
  if (!seconds || std::isnan(*seconds)) fail("ERR timeout is not a float or out of range");
  if (*seconds < 0) fail("ERR timeout is negative");
  const std::chrono::duration<double> timeout(*seconds);
  if (*seconds == 0 || timeout > Lifetime::longest) return std::nullopt;
  return std::chrono::ceil<Millis>(timeout);
}

}  // namespace

BlockingPop::BlockingPop(const CommandSpec& command, Args args) : op_(command.op) {
  const std::string_view name = command.name;
  const bool timeout_first = name.ends_with("MPOP");
  timeout_ = timeout_of(timeout_first ? args.front() : args.back());
  args = args.subspan(timeout_first ? 1 : 0, args.size() - 1);
  size_t key_count = 1;
  if (timeout_first) {
    // A bad number is left for the command itself to refuse.
    key_count = static_cast<size_t>(embedded::parse_integer(args[0]).value_or(0));
    if (key_count >= args.size()) key_count = 0;
    counts_keys_ = key_count > 0;
    if (counts_keys_) args = args.subspan(1);
  } else if (op_ != Op::lmove) {
    key_count = args.size();
    counts_keys_ = flattens_ = true;
  }
  keys_.assign(args.begin(), args.begin() + static_cast<ptrdiff_t>(key_count));
  rest_.assign(args.begin() + static_cast<ptrdiff_t>(key_count), args.end());
  if (name == "BLPOP") rest_ = {"LEFT"};
  if (name == "BRPOP") rest_ = {"RIGHT"};
  if (name == "BZPOPMIN") rest_ = {"MIN"};
  if (name == "BZPOPMAX") rest_ = {"MAX"};
  if (name == "BRPOPLPUSH") rest_.insert(rest_.end(), {"RIGHT", "LEFT"});
}

void BlockingPop::add_to(Batch& batch, std::span<const std::string> keys) const {
  if (counts_keys_) {
    batch.add(op_, keys.size(), keys, rest_);
  } else {
    batch.add(op_, keys, rest_);
  }
}

void BlockingPop::reply(Output& out, const Reply& popped) const {
  if (!flattens_ || popped.kind() != Reply::Kind::array) {
    out.reply(popped);
    return;
  }
  const std::span<const Reply> elements = popped.items()[1].items();
  const std::span<const Reply> parts = op_ == Op::zmpop ? elements[0].items() : elements;
  out.array(1 + parts.size());
  out.reply(popped.items()[0]);
  for (const Reply& part : parts) out.reply(part);
}

bool BlockingPop::attempt(Session& session, std::span<const std::string> keys) const {
  Batch batch;
  add_to(batch, keys);
  const Reply& popped = session.execute(batch)[0];
  if (!popped.is_nil()) reply(session.out, popped);
  return !popped.is_nil();
}

void BlockingPop::run(Session& session) const {
  if (attempt(session, keys_)) return;
  const auto retry = [pop = *this, &session](std::string_view key) {
    return pop.attempt(session, std::array{std::string(key)});
  };
  session.wait(keys_, op_ == Op::zmpop ? "zset" : "list", timeout_, retry, &Output::nil_array);
}

std::vector<CommandSpec> blocking_commands() {
  const auto pop = [](std::string_view name, int arity, Op op) {
    return CommandSpec{.name = name, .arity = arity, .kind = CommandSpec::Kind::blocking, .op = op};
  };
  return {
      pop("BLPOP", -3, Op::lmpop),     pop("BRPOP", -3, Op::lmpop),
      pop("BLMPOP", -5, Op::lmpop),    pop("BLMOVE", 6, Op::lmove),
      pop("BRPOPLPUSH", 4, Op::lmove), pop("BZPOPMIN", -3, Op::zmpop),
      pop("BZPOPMAX", -3, Op::zmpop),  pop("BZMPOP", -5, Op::zmpop),
  };
}

}  // namespace tenure::server
