#pragma once

// What a store answers and holds, in forms to compare and to read in a failure.

#include <tenure/store.h>

#include <set>
#include <sstream>
#include <string>
#include <vector>

namespace tenure::contract {

// A Reply or Replies as it is printed.
template <class Answer>
std::string show(const Answer& answer) {
  std::ostringstream text;
  text << answer;
  return text.str();
}

// Executes the batch and shows its replies, errors too.
inline std::string outcome(Store& store, const BatchView& batch) {
  Replies replies;
  store.execute(batch, replies);
  return show(replies);
}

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

// The keys that match `pattern`, sorted, by a whole scan.
inline std::vector<std::string> keys_of(Store& store, std::string_view pattern = "*") {
  std::set<std::string> keys;
  ScanPage page;
  do {
    page = store.scan(page.cursor, pattern, 1000);
    keys.insert(page.keys.begin(), page.keys.end());
  } while (!page.cursor.empty());
  return {keys.begin(), keys.end()};
}

}  // namespace tenure::contract
