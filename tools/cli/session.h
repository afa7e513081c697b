#pragma once

#include <tenure/domain.h>

#include <cstdint>
#include <optional>
#include <string>

#include "command.h"

namespace tenure::cli {

// What a command may do to the store. Only `create` makes a directory, a domain or a namespace; for
// the others a missing one is NotFound.
enum class Access : uint8_t { read, change, create };

// The store, the domain and the TARGET that one run of the command works on.
class Session {
 public:
  // Opens nothing yet. Throws InvalidArgument.
  explicit Session(const Arguments& arguments);

  // With the domain filled in. Its namespace is empty if there is no TARGET.
  const Uri& target() const { return target_; }

  // With no domain in it.
  std::shared_ptr<Store> open_whole_store() const;
  std::shared_ptr<Store> open_store_to_read() const;

  Domain open_domain(Access access) const;

  // The place that the TARGET names. Throws InvalidArgument if that is a whole namespace.
  Path open_target(Access access) const;

 private:
  std::string url_;
  Uri target_;
};

}  // namespace tenure::cli
