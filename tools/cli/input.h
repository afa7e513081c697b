#pragma once

// The parameters that several commands share, each with the function that reads it. Those throw
// InvalidArgument, and are called before the store is opened, so bad input creates nothing.

#include <tenure/policy.h>
#include <tenure/value.h>

#include <optional>
#include <vector>

#include "command.h"

namespace tenure::cli {

Parameter target_parameter();

Parameter json_parameter();
bool wants_json(const Arguments& arguments);

// The value of an option that was given.
uint64_t read_number(const Arguments& arguments, const std::string& option, uint64_t least,
                     uint64_t most);

// `parameters`, then VALUE, --file and --typed.
std::vector<Parameter> with_value(std::vector<Parameter> parameters);
// Throws LimitExceeded as soon as a file shows that it is past a limit.
Value read_value(const Arguments& arguments, size_t most_elements);

// `parameters`, then --ttl and --sliding.
std::vector<Parameter> with_policy(std::vector<Parameter> parameters);
std::optional<Policy> read_policy(const Arguments& arguments);

}  // namespace tenure::cli
