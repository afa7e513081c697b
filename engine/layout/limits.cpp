#include "layout/limits.h"

#include "layout/space.h"
#include "layout/text.h"
#include "values/element.h"
#include "values/measure.h"

namespace tenure::engine {

void check_limits(const Space& space, std::string_view name, const Measure& measure, size_t limit) {
  if (measure.elements() > limit) throw_too_many(space.describe(name), limit);
  check_scalar_size(measure.longest_scalar());
}

void throw_too_deep(std::string_view subject) {
  throw LimitExceeded(cat(subject, ": more than ", max_depth, " levels of nesting"));
}

void throw_too_many(std::string_view subject, size_t limit) {
  throw LimitExceeded(cat(subject, ": more than ", limit, " elements in one call"));
}

}  // namespace tenure::engine
