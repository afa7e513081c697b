#pragma once

#include "redis/open.h"

namespace tenure::redis {

// Connects to the first of the address's endpoints that answers, and returns a blocking socket that
// the caller owns. Throws ConnectionLost.
int dial(const Address& address, Millis timeout);

}  // namespace tenure::redis
