#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "redis/open.h"

struct ssl_st;  // NOLINT(readability-identifier-naming): it is OpenSSL's name.

namespace tenure::redis {

struct TlsOptions {
  // The authorities to trust, as PEM. If this is empty, the system's are trusted.
  std::string ca_file;
  // The client's certificate chain and its key, as PEM. The key may be in the first file.
  std::string certificate_file;
  std::string key_file;
  // The name that a server's certificate must bear, if not the host that is dialled.
  std::string server_name;
};

// Reads the files, once. Throws InvalidArgument naming a file that cannot be used.
std::shared_ptr<const TlsContext> load_tls(const TlsOptions& options);

class PlainSocket;

// TLS 1.2 or later with a verified server. OpenSSL works on memory here and the socket moves the
// bytes, so its timeouts hold and no write raises SIGPIPE. Nothing is sent on destruction, which
// lets a forked child drop its parent's sessions.
class TlsSession {
 public:
  // Shakes hands. Throws InvalidArgument if the certificate is bad, and otherwise ConnectionLost.
  TlsSession(const TlsContext& context, const Address& address, PlainSocket& socket);

  // As Socket's.
  void send(std::string_view head, std::string_view body);
  std::string_view receive(std::span<char> buffer);

  // Whether bytes have left the socket that receive() has not yet returned.
  bool has_unread() const;

 private:
  struct Free {
    void operator()(ssl_st* session) const;
  };

  void expect_name(const std::string& name);
  void flush();
  // After an OpenSSL call that did not finish: fetches the bytes that it lacks, or throws.
  void feed_or_throw(int result);

  PlainSocket& socket_;
  std::unique_ptr<ssl_st, Free> session_;
};

}  // namespace tenure::redis
