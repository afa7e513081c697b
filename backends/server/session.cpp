#include "server/session.h"

#include "server/blocking_pop.h"
#include "store/native_protocol.h"

namespace tenure::server {
namespace {

constexpr const char* no_auth = "NOAUTH Authentication required.";
constexpr const char* not_in_multi = "ERR Command not allowed inside a transaction";

}  // namespace

Session::Session(ServerState& shared, Link& connection)
    : server(shared),
      link(connection),
      id(++shared.sessions_started),
      authenticated(shared.options.password.empty()) {
  server.sessions.emplace(id, this);
}

Session::~Session() { end(); }

void Session::end() {
  drop_wait();
  transaction.clear();
  server.sessions.erase(id);
  state_ = State::ended;
}

void Session::handle(const CommandSpec* command, std::string_view name, Args args) {
  const size_t start = out.size();
  reply_with([&] { dispatch(command, name, args); });
  if (needs_sync_) hold_for_sync(start);
  ++server.commands_run;
  // As in Redis, those who wait for a push get it before the pusher's next command can.
  server.waitlist.serve();
}

void Session::dispatch(const CommandSpec* command, std::string_view name, Args args) {
  using enum CommandSpec::Kind;
  if (command == nullptr) {
    handle_unknown(name, args);
  } else if (!fits_arity(command->arity, args)) {
    if (command->name == "EXEC") {
      transaction.clear();
      fail(
          "EXECABORT Transaction discarded because of: wrong number of arguments for 'exec' "
          "command");
    }
    refuse(wrong_arity(command->name));
  } else if (const std::optional<std::string> error = subcommand_error(*command, args)) {
    refuse(*error);
  } else if (!authenticated && command->needs_auth) {
    refuse(no_auth);
  } else if (transaction.open && command->kind != control) {
    if (command->kind == alone) {
      refuse(not_in_multi);
    } else if (transaction.queue(*command, args, server.options.max_request_bytes)) {
      out.status("QUEUED");
    } else {
      refuse("ERR the transaction is too large");
    }
  } else if (command->kind == data) {
    const Command one{command->op, args};
    out.reply(execute({.guards = {}, .commands = {&one, 1}})[0]);
  } else if (command->kind == blocking) {
    BlockingPop(*command, args).run(*this);
  } else {
    command->run(*this, args);
  }
}

void Session::handle_unknown(std::string_view name, Args args) {
  // A web page can make a browser post to a local port, and the body would run as inline commands.
  if (is_word(name, "post") || is_word(name, "host:")) {
    end();
    return;
  }
  const auto extra = server.options.extra_commands.find(upper_case(name));
  if (extra == server.options.extra_commands.end()) {
    refuse(unknown_command(name, args));
  } else if (!authenticated || transaction.open) {
    refuse(authenticated ? not_in_multi : no_auth);
  } else {
    link.start_job([&run = extra->second, words = std::vector<std::string>(
                                              args.begin(), args.end())] { return run(words); });
    state_ = State::working;
  }
}

void Session::refuse(const std::string& error) {
  transaction.spoiled = transaction.open;
  out.error(error);
}

void Session::reply_error(size_t start, const std::exception& error) {
  out.truncate(start);
  const bool is_redis_text = dynamic_cast<const embedded::CommandError*>(&error) != nullptr;
  out.error(is_redis_text ? error.what() : native::error_text(error));
}

const Replies& Session::execute(const BatchView& batch, embedded::BatchRules rules) {
  using enum embedded::Database::Access;
  rules.caller_syncs = true;
  rules.most_reply_bytes = server.options.max_request_bytes;
  server.database->execute(batch, server.replies, server.options.read_only ? read_only : read_write,
                           rules);
  if (server.database->syncs_always() && has_writes(batch)) require_sync();
  return server.replies;
}

void Session::hold_for_sync(size_t start) {
  if (std::exchange(needs_sync_, false) && out.size() > start)
    unsynced_.emplace_back(start, out.size());
}

void Session::finish_sync(const std::optional<std::string>& error) {
  if (error) {
    const std::string replies(out.bytes());
    out.truncate(0);
    size_t copied = 0;
    for (const auto& [begin, end] : unsynced_) {
      out.append(std::string_view(replies).substr(copied, begin - copied));
      out.error(*error);
      copied = end;
    }
    out.append(std::string_view(replies).substr(copied));
  }
  unsynced_.clear();
}

void Session::wait(std::span<const std::string> keys, std::string_view type,
                   std::optional<Millis> timeout, std::function<bool(std::string_view)> attempt,
                   void (Output::*give_up)()) {
  wait_ =
      Wait{{type, [this](std::string_view key) { serve_wait(key); }}, std::move(attempt), give_up};
  server.waitlist.join(wait_->waiter, keys);
  if (timeout) link.start_timer(*timeout);
  state_ = State::waiting;
}

void Session::serve_wait(std::string_view key) {
  // The push may have been read ahead of the news that this client has gone.
  if (link.peer_has_left()) {
    end();
    link.resume();
    return;
  }
  const size_t start = out.size();
  bool done = true;
  reply_with([&] { done = !wait_ || wait_->attempt(key); });
  hold_for_sync(start);
  if (done) resume();
}

void Session::time_out() {
  if (!wait_) return;
  (out.*wait_->give_up)();
  resume();
}

void Session::finish_job(const std::function<std::string()>& result) {
  if (state_ != State::working) return;
  reply_with([&] { out.text(result()); });
  resume();
}

void Session::drop_wait() {
  if (wait_) server.waitlist.leave(wait_->waiter);
  wait_.reset();
}

void Session::resume() {
  drop_wait();
  state_ = State::ready;
  link.resume();
}

}  // namespace tenure::server
