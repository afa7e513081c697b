#pragma once

#include "contract/observing.h"

namespace tenure::test {

using contract::message_of;
using contract::outcome;
using contract::show;

}  // namespace tenure::test
