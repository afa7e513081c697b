#pragma once

#include <gmock/gmock.h>
#include <tenure/server.h>

#include <string>

#include "support/resp.h"

namespace tenure::test {

// A raw connection to a loopback port. No call waits for more than 30 seconds.
class Wire {
 public:
  explicit Wire(uint16_t port);
  Wire(const Wire&) = delete;
  Wire& operator=(const Wire&) = delete;
  ~Wire();

  // Returns false if the server has closed the connection.
  bool send(std::string_view bytes) const;
  void finish_sending() const;
  // One whole reply, with a space in place of each line's end: "*1 $2 ab". Empty at the end.
  std::string reply();
  std::string call(const Words& words);

 private:
  std::string take(size_t size);
  std::string take_line();
  bool fill();

  int descriptor_;
  std::string unread_;
};

// A served `memory:` store with a manual clock, and one client.
class Served : public ::testing::Test {
 protected:
  // Returns once INFO has this line.
  void await_info(const std::string& line) const;

  std::shared_ptr<ManualClock> clock = std::make_shared<ManualClock>();
  std::shared_ptr<Store> store = Store::open("memory:", {.clock = clock});
  std::optional<Server> server{store};
  uint16_t port = server->port();
  Wire client{port};
};

}  // namespace tenure::test
