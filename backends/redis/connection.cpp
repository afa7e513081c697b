#include "redis/connection.h"

#include "redis/server_error.h"
#include "store/native_protocol.h"

namespace tenure::redis {
namespace {

[[noreturn]] void refuse(const Options& options, const std::string& reason) {
  throw InvalidArgument(options.address.describe() + " " + reason);
}

}  // namespace

Reply field_of(const Reply& fields, std::string_view name) {
  const std::span<const Reply> items = fields.items();
  for (size_t i = 0; i + 1 < items.size(); i += 2) {
    if (items[i].text() == name) return items[i + 1];
  }
  return {};
}

Connection::Connection(const Options& options, Peer peer)
    : address_(options.address), socket_(options.address, options.timeout, options.tls.get()) {
  greet(options, peer);
  if (options.database == 0) return;
  const std::string database = std::to_string(options.database);
  Replies replies;
  const std::string_view error = exchange({"SELECT", database}, replies);
  throw_if_not_served(options.address, error);
  if (!error.empty()) refuse(options, "has no database " + database);
}

void Connection::greet(const Options& options, Peer peer) {
  Words hello{"HELLO", "2"};
  if (!options.user.empty() || !options.password.empty()) {
    hello.add("AUTH");
    hello.add(options.user.empty() ? "default" : options.user);
    hello.add(options.password);
  }
  Replies replies;
  const std::string_view error = exchange(hello, replies);
  if (error.starts_with("NOAUTH")) {
    refuse(options, peer == Peer::sentinel ? "needs a password: give the option sentinel_password"
                                           : "needs a password, and the URL has none");
  }
  if (error.starts_with("WRONGPASS")) refuse(options, "refused the user or password");
  throw_if_not_served(options.address, error);
  // Any other error is not shown: one about an unknown command quotes the password.
  const std::string_view version = field_of(replies[0], "version").text();
  if (version.empty() || (version.find('.') == 1 && version[0] < '7')) {
    refuse(options, "is not Redis 7 or later");
  }
  const bool is_sentinel = field_of(replies[0], "mode").text() == "sentinel";
  if (is_sentinel != (peer == Peer::sentinel)) {
    refuse(options, is_sentinel ? "is a Sentinel: write redis+sentinel://HOST/SERVICE"
                                : "is not a Sentinel");
  }
  if (is_sentinel) return;
  // This is what ROLE says, but every user may ask it.
  is_replica_ = field_of(replies[0], "role").text() == "replica";
  const int64_t protocol = field_of(replies[0], native::hello_field).integer();
  is_native_ = protocol != 0;
  if (is_native_ && protocol != native::version) refuse(options, "is another version of Tenure");
}

std::string_view Connection::exchange(const Words& words, Replies& replies) {
  if (!is_reusable()) throw Goodbye();
  const Request request{words};
  send(request);
  return receive(request, replies);
}

}  // namespace tenure::redis
