#include "redis/address.h"

#include <absl/strings/escaping.h>

namespace tenure::redis {

std::string Address::describe() const { return label.empty() ? "Redis at " + location() : label; }

std::string Address::location() const {
  const std::string name = host.find(':') == std::string::npos ? host : "[" + host + "]";
  return absl::Utf8SafeCHexEscape(socket_path.empty() ? name + ":" + std::to_string(port)
                                                      : socket_path);
}

}  // namespace tenure::redis
