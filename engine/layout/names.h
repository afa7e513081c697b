#pragma once

// The rules for names, and the ids of containers.
//
//   id = '~' | 'l', 'd' or 's' for the type | 128 random bits as 22 characters
//
// An id is also the name of an anonymous object. Ids are random because a counter would repeat
// after a failover.

#include <tenure/value.h>

#include <string>
#include <string_view>

namespace tenure::engine {

// `kind` is "domain" or "namespace". Throws InvalidArgument or LimitExceeded.
void check_scope_name(std::string_view kind, std::string_view name);

// Throws InvalidArgument or LimitExceeded unless an object can be given this name.
void check_object_name(std::string_view name);

// The same for a lookup, which finds nothing under an anonymous name: returns false for one.
bool can_look_up(std::string_view name);

inline bool is_anonymous(std::string_view name) { return name.starts_with('~'); }

std::string new_id(Type type);
bool is_id(std::string_view text);
// Requires is_id(id).
Type type_of_id(std::string_view id);

}  // namespace tenure::engine
