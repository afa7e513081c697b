#pragma once

// The words of an export's lines. docs/format.md says what each means. Users keep these files, so
// any change that an older release would not read takes a new version, and the old ones stay
// readable.

#include <cstdint>
#include <string_view>

namespace tenure::engine::lines {

inline constexpr int64_t current_version = 1;

// The values of key::kind, beside "list", "dict" and "set".
namespace kind {
inline constexpr std::string_view start = "tenure-export";
inline constexpr std::string_view space = "namespace";
inline constexpr std::string_view scalar = "scalar";
inline constexpr std::string_view alias = "alias";
inline constexpr std::string_view lease = "lease";
inline constexpr std::string_view more = "more";
inline constexpr std::string_view end = "end";
}  // namespace kind

namespace key {
inline constexpr std::string_view kind = "kind";
inline constexpr std::string_view version = "version";
inline constexpr std::string_view domain = "domain";
inline constexpr std::string_view space = "namespace";
inline constexpr std::string_view default_policy = "default_policy";
inline constexpr std::string_view fence = "fence";
inline constexpr std::string_view name = "name";
inline constexpr std::string_view id = "id";
inline constexpr std::string_view policy = "policy";
inline constexpr std::string_view root = "root";
inline constexpr std::string_view root_id = "root_id";
inline constexpr std::string_view owner = "owner";
inline constexpr std::string_view depth = "depth";
inline constexpr std::string_view target = "target";
inline constexpr std::string_view expires_at = "expires_at";
inline constexpr std::string_view created_at = "created_at";
inline constexpr std::string_view updated_at = "updated_at";
inline constexpr std::string_view value = "value";
inline constexpr std::string_view time = "time";
inline constexpr std::string_view lines = "lines";
// Of an element that is a container.
inline constexpr std::string_view ref = "$ref";
inline constexpr std::string_view loose = "loose";
}  // namespace key

}  // namespace tenure::engine::lines
