#pragma once

#include <chrono>

#include "server/command_index.h"
#include "server/output.h"
#include "server/service.h"
#include "server/transaction_state.h"
#include "server/waitlist.h"

namespace tenure::server {

// What the sessions of one server share. Only the server's thread uses it.
struct ServerState {
  ServerState(std::shared_ptr<embedded::Database> served, ServiceOptions chosen,
              std::function<void()> wake)
      : database(std::move(served)),
        options(std::move(chosen)),
        waitlist(*database, std::move(wake)) {}

  std::shared_ptr<embedded::Database> database;
  ServiceOptions options;
  Waitlist waitlist;
  Replies replies;                        // Of the last batch.
  std::map<uint64_t, Session*> sessions;  // By id.
  uint64_t sessions_started = 0;
  uint64_t commands_run = 0;
  std::chrono::steady_clock::time_point started = std::chrono::steady_clock::now();
};

// What a session needs of its connection.
class Link {
 public:
  // Has Session::time_out() called after this long, unless resume() comes first.
  virtual void start_timer(Millis timeout) = 0;
  // Runs `job` on another thread, and then Session::finish_job().
  virtual void start_job(std::function<std::string()> job) = 0;
  // The session is no longer suspended: carry on with it soon.
  virtual void resume() = 0;
  virtual bool peer_has_left() = 0;
  virtual std::string peer_address() = 0;

 protected:
  ~Link() = default;
};

// One client's conversation, apart from its socket: requests in, replies out.
class Session {
 public:
  enum class State : uint8_t {
    ready,
    waiting,  // For a key. Nothing has been changed yet.
    working,  // On a job.
    ended,    // Only its output is left to send.
  };

  Session(ServerState& shared, Link& connection);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  State state() const { return state_; }
  // Runs or queues one request. `command` is null if its name is unknown. Requires State::ready.
  void handle(const CommandSpec* command, std::string_view name, Args args);
  void time_out();
  void finish_job(const std::function<std::string()>& result);
  void end();

  // Whether the output reports writes that need Database::sync() before it may be sent.
  bool awaits_sync() const { return !unsynced_.empty(); }
  // If the sync failed, `error` takes the place of those writes' replies.
  void finish_sync(const std::optional<std::string>& error);

  // The rest is for commands.

  // The replies last until the server's next batch.
  const Replies& execute(const BatchView& batch, embedded::BatchRules rules = {});
  // The running command's reply must wait for a sync, whatever the store's option.
  void require_sync() { needs_sync_ = server.database->has_disk() && !server.options.read_only; }
  // Suspends the session until one of the keys has this type and `attempt` on it adds a reply and
  // returns true. After `timeout`, if there is one, `give_up` adds the reply.
  void wait(std::span<const std::string> keys, std::string_view type, std::optional<Millis> timeout,
            std::function<bool(std::string_view key)> attempt, void (Output::*give_up)());
  // Runs `body`. If it throws, the error takes the place of whatever it has replied.
  template <class Body>
  void reply_with(Body&& body) {
    const size_t start = out.size();
    try {
      body();
    } catch (const std::exception& error) {
      reply_error(start, error);
    }
  }

  ServerState& server;
  Link& link;
  const uint64_t id;
  Output out;
  std::string client_name;
  bool authenticated;
  TransactionState transaction;

 private:
  struct Wait {
    Waitlist::Waiter waiter;
    std::function<bool(std::string_view key)> attempt;
    void (Output::*give_up)();
  };

  void dispatch(const CommandSpec* command, std::string_view name, Args args);
  void handle_unknown(std::string_view name, Args args);
  // Replies with the error, and spoils an open transaction.
  void refuse(const std::string& error);
  void reply_error(size_t start, const std::exception& error);
  // Holds back the output from `start` on, if the running command needs a sync.
  void hold_for_sync(size_t start);
  void serve_wait(std::string_view key);
  void drop_wait();
  void resume();

  State state_ = State::ready;
  std::optional<Wait> wait_;
  bool needs_sync_ = false;                          // For the running command.
  std::vector<std::pair<size_t, size_t>> unsynced_;  // Where replies begin and end in `out`.
};

}  // namespace tenure::server
