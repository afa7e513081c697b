#pragma once

#include <string>
#include <string_view>

#include "redis/open.h"

namespace tenure::redis {

// Throws Tenure's error if the error reply says that the server ran nothing because of its own
// state, such as full memory. Returns if it is empty or is the command's own failure.
void throw_if_not_served(const Address& address, std::string_view error);

// A message that names the server and quotes its error.
std::string describe_error(const Address& address, std::string_view error);

}  // namespace tenure::redis
