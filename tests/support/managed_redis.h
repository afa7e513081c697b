#pragma once

#include "support/redis_server.h"

namespace tenure::test {

// A private authority, and a certificate that it signed, made with the openssl command.
class Certificates {
 public:
  // `names` is a subjectAltName, such as "DNS:localhost,IP:127.0.0.1".
  explicit Certificates(const std::string& names);

  std::string authority() const { return directory_ / "ca.pem"; }
  std::string certificate() const { return directory_ / "cert.pem"; }
  std::string key() const { return directory_ / "key.pem"; }

 private:
  TempDir directory_;
};

// Redis as a provider runs it: TLS only, and the user "app" with the rights that docs/backends.md
// gives.
class ManagedRedis {
 public:
  // One server for the whole program, started on first use, with its own expiry cycle off.
  static ManagedRedis& shared();

  explicit ManagedRedis(const std::string& names = "DNS:localhost,IP:127.0.0.1");

  // With the credentials, and no options.
  std::string url(const std::string& host = "127.0.0.1") const;
  // The option that makes a client trust the server.
  std::string trust() const { return "tls_ca=" + certificates.authority(); }

  Certificates certificates;
  RedisServer server;
};

}  // namespace tenure::test
