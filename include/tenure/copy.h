#pragma once

#include <tenure/export.h>
#include <tenure/store.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>

namespace tenure {

// The source was written to while it was being copied.
class TENURE_API SourceChanged : public Error {
 public:
  using Error::Error;
};

struct CopyProgress {
  enum class Stage : uint8_t { clearing, copying, verifying, finishing };

  Stage stage;
  std::string_view namespace_name;  // Valid during the call. Empty as a stage starts.
  uint64_t keys;                    // Handled so far in this stage, in all namespaces.
};

struct CopyOptions {
  // Called on the caller's thread as the work goes on. To interrupt the copy, throw from it.
  std::function<void(const CopyProgress&)> on_progress = nullptr;
};

struct CopyResult {
  uint64_t namespaces = 0;
  uint64_t keys = 0;
};

// Copies a domain to another store, with its aliases, sharing, policies, fencing counters and
// remaining lifetimes, and verifies it. Expired data and locks are left out, and the source is only
// read. Memory does not grow with the number of keys or the size of a container.
//
// Stop the source's writers first: a write to what has been verified already goes unnoticed, and
// any other throws SourceChanged. Throws NotFound if the source lacks the domain, InvalidArgument
// if the target has it, and Unavailable if a later copy to the same target takes over.
//
// Until a copy is complete, the target does not list the domain, and opening it throws Unavailable.
// Copying again removes what an unfinished copy left.
TENURE_API CopyResult copy_domain(const std::shared_ptr<Store>& from,
                                  const std::shared_ptr<Store>& to, std::string_view domain,
                                  const CopyOptions& options = {});

// Removes what an unfinished copy of the domain left in `store`, and makes one that is still
// running fail. Returns false, and changes nothing, if there is none: a complete domain is never
// touched.
TENURE_API bool discard_copy(const std::shared_ptr<Store>& store, std::string_view domain);

}  // namespace tenure
