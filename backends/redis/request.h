#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

namespace tenure {
class Replies;
}

namespace tenure::redis {

// Some of a command's words, each encoded as a RESP bulk string.
class Words {
 public:
  Words() = default;
  Words(std::initializer_list<std::string_view> words) {
    for (const std::string_view word : words) add(word);
  }

  // Throws LimitExceeded if the word or the total is more than Redis accepts by default.
  void add(std::string_view word);

  size_t count() const { return count_; }
  std::string_view bytes() const { return bytes_; }

 private:
  std::string bytes_;
  size_t count_ = 0;
};

// What goes before an EXEC, whose array then answers a batch's commands and after them its guards.
struct Queued {
  // Throws as Words::add does.
  void add(std::string_view name, std::span<const std::string_view> args);

  std::string bytes;  // MULTI and the reads.
  size_t commands;
  size_t guards;
  Replies& guard_answers;
};

// One command for the server.
struct Request {
  enum class Effect : uint8_t { reads, writes };

  const Words& words;
  Effect effect = Effect::reads;
  // If the command runs the batch script, the words that go first.
  const Words* script_call = nullptr;
  // If the command runs a batch, the most replies that it can give.
  size_t most_replies = 0;
  // A command that must come just before on the same connection, such as a Cluster's ASKING.
  const Words* preface = nullptr;
  const Queued* queued = nullptr;

  // What is sent before words.bytes().
  std::string head() const;
};

}  // namespace tenure::redis
