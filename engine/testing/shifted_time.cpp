#include "testing/shifted_time.h"

#include "layout/text.h"

#include <algorithm>
#include <span>
#include <vector>

namespace tenure::engine {
namespace {

constexpr size_t keys_per_batch = 1000;

// Each once, though a scan may repeat them.
std::vector<std::string> all_keys(Store& store) {
  std::vector<std::string> keys;
  ScanPage page;
  do {
    page = store.scan(page.cursor, "*", keys_per_batch);
    keys.insert(keys.end(), page.keys.begin(), page.keys.end());
  } while (!page.cursor.empty());
  std::ranges::sort(keys);
  keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
  return keys;
}

// Returns false, with nothing done, if a key expired or another process moved a deadline meanwhile.
bool try_to_shorten(Store& store, std::span<const std::string> keys, Millis step) {
  Batch reads;
  for (const std::string& key : keys) reads.add(Op::pexpiretime, Borrowed{key});
  const Replies deadlines = store.run(reads);
  Batch writes;
  for (size_t i = 0; i < keys.size(); ++i) {
    const int64_t deadline = deadlines[i].integer();
    if (deadline < 0) continue;
    writes.guard(expect::equals(cat(deadline)), Op::pexpiretime, Borrowed{keys[i]});
    writes.add(Op::pexpireat, Borrowed{keys[i]}, deadline - step.count());
  }
  return !store.run(writes).refused();
}

void shorten_deadlines(Store& store, Millis step) {
  const std::vector<std::string> keys = all_keys(store);
  for (std::span<const std::string> left = keys; !left.empty();) {
    const size_t count = std::min(left.size(), keys_per_batch);
    if (try_to_shorten(store, left.first(count), step)) left = left.subspan(count);
  }
}

}  // namespace

TimePoint ShiftedTime::now() const {
  return std::chrono::floor<Millis>(std::chrono::system_clock::now()) + offset();
}

void ShiftedTime::announce_jumps_to(const std::weak_ptr<JumpListener>& listener) {
  if (is_inherited()) return;
  const std::lock_guard between_jumps(advancing_);
  announcer_.announce_jumps_to(listener);
}

void ShiftedTime::advance(Millis step) {
  const std::lock_guard no_new_listeners(advancing_);
  announcer_.advance(step);
  const std::lock_guard no_new_calls(turnstile_);
  const std::lock_guard no_calls(jumping_);
  shorten_deadlines(*server_, step);
  offset_ = offset() + step;
}

std::shared_lock<std::shared_mutex> ShiftedTime::hold_still() {
  if (is_inherited()) return {};
  const std::lock_guard lock(turnstile_);
  return std::shared_lock(jumping_);
}

}  // namespace tenure::engine
