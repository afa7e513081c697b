#include "redis/server_error.h"

#include <absl/strings/escaping.h>

#include <algorithm>
#include <initializer_list>

#include "store/native_protocol.h"

namespace tenure::redis {

Redirected::Redirected(const Address& address, std::string_view error)
    : Unavailable(describe_error(address, error)) {}

std::string_view Redirected::importer() const {
  const std::string_view message = what();
  if (message.find(" answered: ASK ") == std::string_view::npos) return {};
  return message.substr(message.rfind(' ') + 1);
}

void throw_if_not_served(const Address& address, std::string_view error) {
  if (error.empty()) return;
  const auto is_one_of = [&](std::initializer_list<std::string_view> starts) {
    return std::ranges::any_of(starts, [&](auto start) { return error.starts_with(start); });
  };
  if (is_one_of({"OOM "})) throw LimitExceeded(describe_error(address, error));
  if (is_one_of({"READONLY ", "MISCONF "})) throw StorageError(describe_error(address, error));
  if (is_one_of({"NOAUTH ", "NOPERM ", "DENIED "})) {
    throw InvalidArgument(describe_error(address, error));
  }
  if (is_one_of({"LOADING ", "BUSY ", "MASTERDOWN ", "CLUSTERDOWN ", "NOREPLICAS ",
                 "ERR max number of clients"})) {
    throw Unavailable(describe_error(address, error));
  }
  if (is_one_of({"MOVED ", "ASK ", "TRYAGAIN "})) throw Redirected(address, error);
  native::throw_if_store_error(error);
}

std::string describe_error(const Address& address, std::string_view error) {
  return address.describe() + " answered: " + absl::Utf8SafeCHexEscape(std::string(error));
}

}  // namespace tenure::redis
