#pragma once

#include <tenure/namespace.h>

namespace tenure::test {

// The bytes of a thread's stack that it takes to store, read, compare, convert and destroy a value
// of 512 levels. Throws if any of that gives a wrong result.
size_t stack_for_deepest_value(const Namespace& ns);

}  // namespace tenure::test
