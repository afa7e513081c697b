#pragma once

// Reading what names hold.

#include "handles/handle.h"

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace tenure::engine {

// A scalar's value, or a live container that follows the name. All are read at one instant: in one
// round trip, unless there is an alias among them.
std::optional<Value> look_up(const std::shared_ptr<Space>& space, std::string_view name);
std::vector<std::optional<Value>> look_up(const std::shared_ptr<Space>& space,
                                          std::span<const std::string> names);

// A handle that follows the name, or null.
std::shared_ptr<Handle> find_handle(const std::shared_ptr<Space>& space, std::string_view name);

// Removes the names that are absent, or are aliases of objects that are gone.
void keep_present(const Space& space, std::vector<std::string>& names);

[[noreturn]] void throw_no_name(const Space& space, std::string_view name);

}  // namespace tenure::engine
