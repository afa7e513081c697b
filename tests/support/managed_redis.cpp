#include "support/managed_redis.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>

#include <fstream>
#include <stdexcept>

namespace tenure::test {
namespace {

void make_certificate(const TempDir& directory, const std::string& arguments) {
  const std::vector<std::string> command = absl::StrSplit(
      "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -days 2 " + arguments,
      ' ');
  const ProcessResult result = run(command, {.directory = directory.path()});
  if (result.status != 0) throw std::runtime_error("openssl failed: " + result.err);
}

std::vector<std::string> documented_acl_command() {
  std::ifstream manual(TENURE_REDIS_MANUAL);
  for (std::string line; std::getline(manual, line);) {
    if (line.starts_with("ACL SETUSER app ")) return absl::StrSplit(line, ' ');
  }
  throw std::runtime_error("the manual has no ACL line");
}

}  // namespace

Certificates::Certificates(const std::string& names) {
  make_certificate(directory_, "-subj /CN=authority -keyout ca.key -out ca.pem");
  make_certificate(directory_,
                   "-subj /CN=holder -keyout key.pem -out cert.pem -CA ca.pem -CAkey ca.key "
                   "-addext basicConstraints=CA:FALSE -addext subjectAltName=" +
                       names);
}

ManagedRedis& ManagedRedis::shared() {
  static ManagedRedis managed;
  managed.server.command({"DEBUG", "SET-ACTIVE-EXPIRE", "0"});
  return managed;
}

ManagedRedis::ManagedRedis(const std::string& names)
    : certificates(names),
      server({.tcp = true,
              .config = {"tls-cert-file \"" + certificates.certificate() + "\"",
                         "tls-key-file \"" + certificates.key() + "\"",
                         "tls-ca-cert-file \"" + certificates.authority() + "\"",
                         "tls-auth-clients no"},
              .tls = true}) {
  server.command(documented_acl_command());
}

std::string ManagedRedis::url(const std::string& host) const {
  return absl::StrCat("rediss://app:PASSWORD@", host, ":", server.port());
}

}  // namespace tenure::test
