#pragma once

#include "server/request_parser.h"
#include "server/session.h"

namespace tenure::server {

// A client's unread requests. They are parsed some at a time, so that the cache misses of their
// keys overlap, and then run one by one.
class Pipeline {
 public:
  // A client with this many bytes of output unsent has no more requests run.
  static constexpr size_t most_output = 1 << 20;

  explicit Pipeline(Session& session) : session_(session) {}

  Buffer input;

  // Runs a turn's worth of requests. Returns false if it needs more input to go on.
  bool run();

 private:
  struct Request {
    size_t size;  // In bytes.
    size_t first_word;
    size_t word_count;
    const CommandSpec* command;
  };

  bool can_run() const {
    return session_.state() == Session::State::ready && session_.out.size() < most_output;
  }
  void parse_ahead();
  void prefetch();

  Session& session_;
  RequestParser parser_;
  std::vector<Request> requests_;
  std::vector<std::string_view> words_;
};

}  // namespace tenure::server
