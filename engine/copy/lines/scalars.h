#pragma once

// A scalar in an export is typed JSON, in a form that survives tools that hold every number as a
// double. So the numbers that those would change are tagged:
//
//   {"$integer":"9007199254740993"}   beyond 2^53
//   {"$float":"2"}                    a whole real, which would come back as an integer
//   {"$decimal":"0.10000000000000001"}

#include <tenure/value.h>

#include <string>

namespace tenure::engine::lines {

void append_json(std::string& out, const Value& scalar);

// From JSON that was read without `typed`. Throws InvalidArgument, TypeError or LimitExceeded. The
// result is a scalar or Value::gone().
Value scalar_from_json(const Value& json);

}  // namespace tenure::engine::lines
