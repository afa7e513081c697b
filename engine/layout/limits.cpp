#include "layout/limits.h"

#include "layout/text.h"

namespace tenure::engine {

void throw_too_deep(std::string_view subject) {
  throw LimitExceeded(cat(subject, ": more than ", max_depth, " levels of nesting"));
}

void throw_too_many(std::string_view subject, size_t limit) {
  throw LimitExceeded(cat(subject, ": more than ", limit, " elements in one call"));
}

}  // namespace tenure::engine
