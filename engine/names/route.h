#pragma once

#include "handles/handle.h"

#include <memory>
#include <string>
#include <vector>

namespace tenure::engine {

// What a Path holds.
struct Route {
  struct Step {
    Value key;
    // From a URI: a string that stands for whichever index or key it spells.
    bool is_text = false;
  };

  // It starts at a container if there is one, and otherwise at the name.
  std::shared_ptr<Space> space;
  std::string name;
  Value container = {};
  std::vector<Step> steps = {};
};

}  // namespace tenure::engine
