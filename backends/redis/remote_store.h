#pragma once

#include <tenure/store.h>

#include <utility>

#include "redis/client.h"

namespace tenure::redis {

// What a store does in the same way on Redis and on Tenure's own server.
class RemoteStore : public Store {
 public:
  void wait(std::string_view key, Millis timeout, const std::stop_token& stop) final;
  ScanPage scan(std::string_view cursor, std::string_view pattern, size_t count) final;
  TimePoint now() final;

  // As scan(), through any command that ends with SCAN's arguments and gives its reply.
  ScanPage scan_with(Words command, std::string_view cursor, std::string_view pattern,
                     size_t count);

  Client& client() const { return *client_; }

 protected:
  explicit RemoteStore(std::unique_ptr<Client> client)
      : Store(client->options().settings), client_(std::move(client)) {}

  virtual void wait_until(std::string_view key, Deadline deadline, const std::stop_token& stop) = 0;

  // Throws if a guard writes, or if a command does and the store is read-only.
  CommandInfo::Effect access_for(const BatchView& batch) const;
  // As Client::ask, for a reply that is an array of two.
  std::pair<Reply, Reply> ask_for_two(const Words& words, Replies& replies);

  // As SCAN's COUNT, within what Redis takes.
  static std::string scan_count(size_t count);
  // Zero if the text is not a number.
  static uint64_t to_number(std::string_view text);
  // The value on the line "name:value" of an INFO reply.
  static std::string_view info_field(std::string_view report, const std::string& name);

 private:
  std::string run_id();
  ScanPage scan_page(Words command, std::string_view cursor, std::string_view pattern,
                     size_t count);

  std::unique_ptr<Client> client_;
};

}  // namespace tenure::redis
