#pragma once

namespace tenure::detail {

// What a Store also derives from if a batch never leaves the process. One batch more then costs
// little, so a caller may try a cheaper one that might be refused.
class InProcess {
 protected:
  ~InProcess() = default;
};

}  // namespace tenure::detail
