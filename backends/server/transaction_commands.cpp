// MULTI, EXEC and WATCH. The queue runs as one batch, with a guard for each watched key. A command
// on the whole keyspace cannot be in a batch, so it parts the queue into several.

#include <deque>

#include "server/blocking_pop.h"
#include "server/session.h"

namespace tenure::server {
namespace {

using Kind = CommandSpec::Kind;
using Queued = TransactionState::Queued;

// About the bytes that a watch takes besides two copies of its key.
constexpr size_t watch_overhead = 256;

// For what a transaction runs after its first batch, whose own replies the batch bounds.
embedded::ReplyBudget output_budget(const Session& session) {
  return {.most = session.server.options.max_request_bytes,
          .spent = session.out.size() - session.transaction.reply_start};
}

// Queued commands that run as one batch.
class Stretch {
 public:
  Stretch(Session& session, std::span<const Queued> queued) : session_(session) {
    for (const Queued& one : queued) add(one);
  }

  // Returns false if a watched key has changed.
  bool run() {
    TransactionState& state = session_.transaction;
    for (const auto& [key, watch] : state.watches) {
      batch_.guard(expect::equals(watch.existed ? "1" : "0"), Op::exists, key);
    }
    return !session_.execute(batch_, {.runs_past_errors = true, .abandoned = &state.touched})
                .refused();
  }

  void reply() {
    size_t next = 0;
    for (const Step& step : steps_) {
      if (!step.error.empty()) {
        session_.out.error(step.error);
      } else if (step.pop) {
        step.pop->reply(session_.out, session_.server.replies[next++]);
      } else if (step.command->kind == Kind::data) {
        session_.out.reply(session_.server.replies[next++]);
      } else {
        session_.reply_with([&] {
          output_budget(session_).check();
          step.command->run(session_, step.args);
        });
      }
    }
  }

 private:
  struct Step {
    const CommandSpec* command;
    std::vector<std::string_view> args;
    std::optional<BlockingPop> pop = {};
    std::string error = {};
  };

  void add(const Queued& one) {
    Step& step = steps_.emplace_back(Step{one.command, {one.args.begin(), one.args.end()}});
    if (one.command->kind == Kind::data) batch_.add(one.command->op, step.args);
    if (one.command->kind != Kind::blocking) return;
    try {
      step.pop.emplace(*one.command, step.args).add_to(batch_);
    } catch (const embedded::CommandError& error) {
      step.error = error.what();
    }
  }

  Session& session_;
  std::deque<Step> steps_;
  Batch batch_;
};

// Takes the next stretch off `rest`. Only its last command may be on the whole keyspace.
std::span<const Queued> take_stretch(std::span<const Queued>& rest) {
  size_t size = std::min<size_t>(1, rest.size());
  while (size < rest.size() && rest[size - 1].command->kind != Kind::keyspace) ++size;
  return std::exchange(rest, rest.subspan(size)).first(size);
}

void run_queue(Session& session, std::span<const Queued> rest) {
  const size_t total = rest.size();
  Stretch first(session, take_stretch(rest));
  if (!first.run()) {
    session.out.nil_array();
    return;
  }
  session.transaction.unwatch();
  session.transaction.reply_start = session.out.size();
  session.out.array(total);
  first.reply();
  while (!rest.empty()) {
    const std::span<const Queued> queued = take_stretch(rest);
    Stretch next(session, queued);
    try {
      output_budget(session).check();
      next.run();
    } catch (const Error&) {
      for (size_t i = 0; i < queued.size(); ++i) session.reply_with([] { throw; });
      continue;
    }
    next.reply();
  }
}

void exec(Session& session, Args /*args*/) {
  TransactionState& state = session.transaction;
  if (!state.open) fail("ERR EXEC without MULTI");
  session.reply_with([&] {
    if (state.spoiled) fail("EXECABORT Transaction discarded because of previous errors.");
    run_queue(session, std::exchange(state.queued, {}));
  });
  state.clear();
}

void multi(Session& session, Args /*args*/) {
  if (std::exchange(session.transaction.open, true)) fail("ERR MULTI calls can not be nested");
  session.out.ok();
}

void discard(Session& session, Args /*args*/) {
  if (!session.transaction.open) fail("ERR DISCARD without MULTI");
  session.transaction.clear();
  session.out.ok();
}

void watch(Session& session, Args keys) {
  TransactionState& state = session.transaction;
  if (state.open) fail("ERR WATCH inside MULTI is not allowed");
  for (const std::string_view& key : keys) {
    if (state.watched_bytes > session.server.options.max_request_bytes) {
      fail("ERR too many keys are watched");
    }
    const auto [place, added] = state.watches.try_emplace(std::string(key));
    if (!added) continue;
    state.watched_bytes += (2 * key.size()) + watch_overhead;
    place->second.observation.emplace(session.server.database->keyspace(), key,
                                      [&state] { state.touched = true; });
    const Command exists{Op::exists, {&key, 1}};
    place->second.existed =
        session.execute({.guards = {}, .commands = {&exists, 1}})[0].integer() == 1;
  }
  session.out.ok();
}

void unwatch(Session& session, Args /*args*/) {
  session.transaction.unwatch();
  session.out.ok();
}

}  // namespace

std::vector<CommandSpec> transaction_commands() {
  return {
      {"MULTI", 1, Kind::control, multi},     {"EXEC", 1, Kind::control, exec},
      {"DISCARD", 1, Kind::control, discard}, {"WATCH", -2, Kind::control, watch},
      {"UNWATCH", 1, Kind::plain, unwatch},
  };
}

}  // namespace tenure::server
