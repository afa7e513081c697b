#pragma once

#include <tenure/reply.h>

#include "server/buffer.h"

namespace tenure::server {

// A client's unsent replies, in the version of RESP that it chose.
class Output : public Buffer {
 public:
  int version = 2;

  void ok() { append("+OK\r\n"); }
  // A line break in these two becomes a space, so that quoted text cannot pass for a reply.
  void status(std::string_view text) { line('+', text); }
  void error(std::string_view text) { line('-', text); }
  void integer(int64_t number) { header(':', number); }
  void count(uint64_t number) { integer(static_cast<int64_t>(number)); }
  void text(std::string_view text);
  // Lines for a person to read.
  void report(std::string_view lines);
  void nil() { append(version == 2 ? "$-1\r\n" : "_\r\n"); }
  void nil_array() { append(version == 2 ? "*-1\r\n" : "_\r\n"); }

  // The items follow.
  void array(size_t size) { header('*', static_cast<int64_t>(size)); }
  void set(size_t size) { header(version == 2 ? '*' : '~', static_cast<int64_t>(size)); }
  void map(size_t pairs) {
    header(version == 2 ? '*' : '%', static_cast<int64_t>(version == 2 ? 2 * pairs : pairs));
  }

  template <class Texts>
  void texts(const Texts& items) {
    array(items.size());
    for (const auto& item : items) text(item);
  }

  void reply(const Reply& reply);

 private:
  void aggregate(std::span<const Reply> items, Reply::Form form);
  void header(char type, int64_t number);
  void line(char type, std::string_view text);
};

}  // namespace tenure::server
