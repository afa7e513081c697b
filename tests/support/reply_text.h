#pragma once

#include <tenure/store.h>

#include <string>

namespace tenure::test {

// A reply as text to compare and to read in a failure: nil, 7, 'text', +OK, -ERR why, ['a', nil].
std::string show(const Reply& reply);

// Every reply, separated by "; ", or "guard 0 found 'text'".
std::string show(const Replies& replies);

// Executes the batch and shows its replies, errors too.
std::string outcome(Store& store, const BatchView& batch);

template <class... Args>
std::string outcome(Store& store, Op op, const Args&... args) {
  Batch batch;
  batch.add(op, args...);
  return outcome(store, batch);
}

// The message of the `Expected` that `work` throws, or a note that it threw nothing.
template <class Expected, class Work>
std::string message_of(const Work& work) {
  try {
    work();
  } catch (const Expected& error) {
    return error.what();
  }
  return "(nothing was thrown)";
}

}  // namespace tenure::test
