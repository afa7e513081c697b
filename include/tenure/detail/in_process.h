#pragma once

#include <tenure/export.h>

namespace tenure::detail {

// What a Store also derives from if a batch never leaves the process. One batch more then costs
// little, so a caller may try a cheaper one that might be refused.
class TENURE_API InProcess {
 protected:
  ~InProcess() = default;
};

}  // namespace tenure::detail
