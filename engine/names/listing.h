#pragma once

#include "layout/space.h"

#include <string>
#include <vector>

namespace tenure::engine {

// Pages through those of a namespace's keys whose text after the prefix matches `pattern`.
class KeyScan {
 public:
  KeyScan(const Space& space, std::string_view pattern)
      : space_(&space), pattern_(cat(space.keys().prefix(), pattern)) {}

  // Replaces `keys` by the next page, without the prefix. Returns false, and no keys, at the end.
  bool next(std::vector<std::string>& keys);

 private:
  const Space* space_;
  std::string pattern_;
  std::string cursor_;
  bool done_ = false;
};

// Erases every name, referred to or not. With a `mark`, it stops and returns false once that is no
// longer in the namespace's record, which means that the names belong to a later namespace.
bool erase_all_names(const Space& space, std::string_view mark = {});

}  // namespace tenure::engine
