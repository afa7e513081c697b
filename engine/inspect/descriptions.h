#pragma once

#include "layout/space.h"

#include <tenure/inspect.h>

#include <optional>
#include <span>
#include <vector>

namespace tenure::engine {

// So few that all the reads about them fit one round trip.
inline constexpr size_t descriptions_per_page = 500;

struct DescribeOptions {
  size_t most_referrers = 0;
  // The canonical name of a container whose home the caller knows. The homes of its children are
  // not searched for.
  std::string_view known_owner = {};
};

// For a page of names and ids: the live object that each leads to, or none.
std::vector<std::optional<Description>> describe_objects(const Space& space,
                                                         std::span<const std::string_view> names,
                                                         const DescribeOptions& options);

// Fills in the type, size and value from a scalar's stored text, which is in `object`.
void describe_scalar(const Space& space, std::string_view object, std::string_view text,
                     Description& description);

}  // namespace tenure::engine
