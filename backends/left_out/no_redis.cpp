// Takes the place of the Redis backend under -Dredis=false. Every Redis URL ends in load_tls() or
// open(). The rest is for the linker: the client of a shared directory uses no TLS or Sentinels.

#include "redis/open.h"
#include "redis/sentinels.h"
#include "redis/tls.h"

namespace tenure::redis {
namespace {

[[noreturn]] void refuse() {
  throw InvalidArgument(
      "a Redis store needs the Redis backend, and this Tenure was built with "
      "-Dredis=false");
}

}  // namespace

std::shared_ptr<Store> open(const Options& /*options*/) { refuse(); }
std::shared_ptr<const TlsContext> load_tls(const TlsOptions& /*options*/) { refuse(); }

TlsSession::TlsSession(const TlsContext& /*context*/, const Address& /*address*/,
                       PlainSocket& socket)
    : socket_(socket) {
  refuse();
}
void TlsSession::send(std::string_view /*head*/, std::string_view /*body*/) { refuse(); }
std::string_view TlsSession::receive(std::span<char> /*buffer*/) { refuse(); }
bool TlsSession::has_unread() const { refuse(); }
void TlsSession::Free::operator()(ssl_st* /*session*/) const {}

Sentinels::Sentinels(Options options) : options_(std::move(options)) { refuse(); }
std::unique_ptr<Connection> Sentinels::connect() { refuse(); }
bool Sentinels::may_use(const Address& /*address*/) { refuse(); }

}  // namespace tenure::redis
