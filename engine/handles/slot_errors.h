#pragma once

// The errors for a slot of a list or dict that is missing, or holds something else than was wanted.

#include "handles/handle.h"

namespace tenure::engine {

// As messages name them: `["cart"]`, and `sessions/ada["cart"]`.
std::string describe_step(const Value& key_or_index);
std::string describe_slot(const Handle& handle, const Value& key_or_index);
[[noreturn]] void throw_no_index(const Handle& list, int64_t index);
[[noreturn]] void throw_no_key(const Handle& dict, const Value& key);

// The live container in `value`, which was read at `where`. Throws TypeError or ObjectGone.
std::shared_ptr<Handle> live_container(const Value& value, Type type, std::string_view where);
std::shared_ptr<Handle> live_container(const Value& value, Type type, const Handle& holder,
                                       const Value& key_or_index);

}  // namespace tenure::engine
