#include "redis/tls.h"

#include <absl/strings/escaping.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include <array>
#include <system_error>

#include "redis/socket.h"

namespace tenure::redis {
namespace {

// The most bytes that are held in encrypted form on their way in or out.
constexpr size_t piece_size = 32768;

// Empties this thread's queue of OpenSSL errors, and describes the first.
std::string take_error() {
  const auto code = ERR_get_error();
  ERR_clear_error();
  if (ERR_SYSTEM_ERROR(code)) return std::generic_category().message(ERR_GET_REASON(code));
  const char* reason = ERR_reason_error_string(code);
  return reason != nullptr ? reason : "unknown error";
}

void require_loaded(int result, const std::string& what, const std::string& file) {
  if (result == 1) return;
  throw InvalidArgument("cannot use '" + absl::Utf8SafeCHexEscape(file) + "' as the TLS " + what +
                        ": " + take_error());
}

}  // namespace

class TlsContext {
 public:
  explicit TlsContext(const TlsOptions& options) : server_name_(options.server_name) {
    if (!context_) throw Unavailable("cannot set up TLS: " + take_error());
    ERR_clear_error();
    SSL_CTX_set_min_proto_version(get(), TLS1_2_VERSION);
    SSL_CTX_set_verify(get(), SSL_VERIFY_PEER, nullptr);
    // Without this, OpenSSL would ask the terminal for an encrypted key's passphrase.
    SSL_CTX_set_default_passwd_cb(get(), [](char*, int, int, void*) { return -1; });
    if (options.ca_file.empty()) {
      SSL_CTX_set_default_verify_paths(get());
    } else {
      require_loaded(SSL_CTX_load_verify_file(get(), options.ca_file.c_str()), "authority",
                     options.ca_file);
    }
    const std::string& chain = options.certificate_file;
    if (chain.empty()) return;
    require_loaded(SSL_CTX_use_certificate_chain_file(get(), chain.c_str()), "certificate", chain);
    const std::string& key = options.key_file.empty() ? chain : options.key_file;
    require_loaded(SSL_CTX_use_PrivateKey_file(get(), key.c_str(), SSL_FILETYPE_PEM), "key", key);
    require_loaded(SSL_CTX_check_private_key(get()), "key", key);
  }

  SSL_CTX* get() const { return context_.get(); }
  const std::string& name_for(const Address& address) const {
    return server_name_.empty() ? address.host : server_name_;
  }

 private:
  std::unique_ptr<SSL_CTX, decltype(&SSL_CTX_free)> context_{SSL_CTX_new(TLS_client_method()),
                                                             SSL_CTX_free};
  std::string server_name_;
};

std::shared_ptr<const TlsContext> load_tls(const TlsOptions& options) {
  return std::make_shared<TlsContext>(options);
}

void TlsSession::Free::operator()(SSL* session) const { SSL_free(session); }

TlsSession::TlsSession(const TlsContext& context, const Address& address, PlainSocket& socket)
    : socket_(socket), session_(SSL_new(context.get())) {
  SSL* session = session_.get();
  if (session == nullptr) throw std::bad_alloc();
  SSL_set_bio(session, BIO_new(BIO_s_mem()), BIO_new(BIO_s_mem()));
  if (SSL_get_rbio(session) == nullptr || SSL_get_wbio(session) == nullptr) throw std::bad_alloc();
  expect_name(context.name_for(address));
  ERR_clear_error();
  for (int result = SSL_connect(session); result != 1; result = SSL_connect(session)) {
    if (const auto verdict = SSL_get_verify_result(session); verdict != X509_V_OK) {
      ERR_clear_error();
      throw InvalidArgument(address.describe() + " has a TLS certificate that is not trusted: " +
                            X509_verify_cert_error_string(verdict));
    }
    feed_or_throw(result);
  }
}

void TlsSession::expect_name(const std::string& name) {
  SSL* session = session_.get();
  // An IP address is checked as one, and may not be sent as the server's name.
  if (X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(session), name.c_str()) == 1) return;
  SSL_set_hostflags(session, X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS);
  // An empty name would turn the check off.
  if (name.empty() || SSL_set1_host(session, name.c_str()) != 1 ||
      SSL_set_tlsext_host_name(session, name.c_str()) != 1) {
    throw InvalidArgument("TLS cannot check the name '" + absl::Utf8SafeCHexEscape(name) + "'");
  }
}

void TlsSession::send(std::string_view head, std::string_view body) {
  ERR_clear_error();
  for (std::string_view rest : {head, body}) {
    while (!rest.empty()) {
      if (BIO_ctrl_pending(SSL_get_wbio(session_.get())) >= piece_size) flush();
      const int size = static_cast<int>(std::min(rest.size(), piece_size));
      const int result = SSL_write(session_.get(), rest.data(), size);
      if (result > 0) {
        rest.remove_prefix(result);
      } else {
        feed_or_throw(result);
      }
    }
  }
  flush();
}

std::string_view TlsSession::receive(std::span<char> buffer) {
  ERR_clear_error();
  while (true) {
    const int result = SSL_read(session_.get(), buffer.data(), static_cast<int>(buffer.size()));
    if (result > 0) return {buffer.data(), static_cast<size_t>(result)};
    feed_or_throw(result);
  }
}

bool TlsSession::has_unread() const {
  return SSL_has_pending(session_.get()) == 1 || BIO_ctrl_pending(SSL_get_rbio(session_.get())) > 0;
}

void TlsSession::flush() {
  BIO* outgoing = SSL_get_wbio(session_.get());
  char* bytes = nullptr;
  const size_t size = BIO_get_mem_data(outgoing, &bytes);
  if (size == 0) return;
  socket_.send({bytes, size}, {});
  static_cast<void>(BIO_reset(outgoing));
}

void TlsSession::feed_or_throw(int result) {
  const int need = SSL_get_error(session_.get(), result);
  if (need == SSL_ERROR_ZERO_RETURN) throw ConnectionLost("the server closed the connection");
  if (need != SSL_ERROR_WANT_READ) throw ConnectionLost("TLS failed: " + take_error());
  flush();
  std::array<char, piece_size> buffer;
  const std::string_view bytes = socket_.receive(buffer);
  if (BIO_write(SSL_get_rbio(session_.get()), bytes.data(), static_cast<int>(bytes.size())) <= 0) {
    throw ConnectionLost("TLS failed: " + take_error());
  }
}

}  // namespace tenure::redis
