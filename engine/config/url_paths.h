#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace tenure::engine {

// The URL with each relative path in it, the store's or an option's, joined to `directory`.
// Anything malformed is left for Store::open to refuse.
std::string with_paths_under(const std::filesystem::path& directory, std::string_view url);

}  // namespace tenure::engine
