#include "coordination/held_lease.h"
#include "coordination/held_lock.h"

#include <tenure/testing.h>

namespace tenure {

struct engine::HolderAccess {
  template <class Holder>
  static void abandon(Holder& holder) {
    if (holder.held_ != nullptr) holder.held_->abandon();
  }
};

void abandon(Lock& lock) { engine::HolderAccess::abandon(lock); }

void abandon(Lease& lease) { engine::HolderAccess::abandon(lease); }

}  // namespace tenure
