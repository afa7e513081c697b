#pragma once

#include <string>
#include <string_view>

#include "redis/open.h"

namespace tenure::redis {

// A Cluster node ran nothing, because the slot is elsewhere or is moving.
class Redirected : public Unavailable {
 public:
  Redirected(const Address& address, std::string_view error);

  // For ASK, the "HOST:PORT" to which the keys have gone ahead of their slot. Otherwise empty.
  std::string_view importer() const;
};

// Throws Tenure's error if the error reply says that the server ran nothing because of its own
// state, such as full memory. Returns if it is empty or is the command's own failure.
void throw_if_not_served(const Address& address, std::string_view error);

// A message that names the server and quotes its error.
std::string describe_error(const Address& address, std::string_view error);

}  // namespace tenure::redis
