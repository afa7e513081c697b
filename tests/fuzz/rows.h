#pragma once

#include "target.h"

namespace tenure::fuzz {

// A part of the target journal(): the records hold forged rows, and a real store recovers them.
Target rows();

}  // namespace tenure::fuzz
