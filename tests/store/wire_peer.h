#pragma once

#include <cstdio>
#include <string>
#include <vector>

namespace tenure::test {

// A reply in RESP2 or RESP3, with every byte of it kept.
struct Frame {
  std::string bytes() const;

  std::string header;  // The first line, with its end.
  std::string body;    // What follows the header of a bulk string, with its end.
  std::vector<Frame> items;
};

// A connection to a Unix socket. It throws if a reply takes longer than half a minute.
class WirePeer {
 public:
  explicit WirePeer(const std::string& socket_path);
  WirePeer(const WirePeer&) = delete;
  WirePeer& operator=(const WirePeer&) = delete;
  ~WirePeer();

  void send(const std::vector<std::string>& words);
  Frame receive();
  Frame ask(const std::vector<std::string>& words) {
    send(words);
    return receive();
  }

 private:
  char next_byte();

  std::FILE* stream_;
};

}  // namespace tenure::test
