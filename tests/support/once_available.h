#pragma once

#include <tenure/error.h>

#include <optional>
#include <utility>

#include "support/process.h"

namespace tenure::test {

// What `work` returns, the first time that it does not throw Unavailable. It is for the set-up of a
// test whose store has a timeout so short that a busy machine may exceed it.
template <class Work>
auto once_available(const Work& work) {
  std::optional<decltype(work())> result;
  const bool succeeded = eventually([&] {
    try {
      result.emplace(work());
      return true;
    } catch (const Unavailable&) {
      return false;
    }
  });
  return succeeded ? *std::move(result) : work();
}

}  // namespace tenure::test
