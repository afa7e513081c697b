#pragma once

// What `tenure tree` found, and its two ways of printing that.

#include <vector>

#include "outline.h"

namespace tenure::cli {

struct Picture {
  Uri target;
  std::vector<Description> owners = {};  // From the root down.
  Branch top = {};
  LimitsMet met = {};

  bool is_of_namespace() const { return target.name.empty(); }
};

// The limit on depth holds for the owners too, though the root is always drawn.
void draw(const Picture& picture, const OutlineLimits& limits);
void print_as_json(const Picture& picture);

}  // namespace tenure::cli
