#include "graph/hold.h"

#include "runtime/random.h"
#include "runtime/worker.h"

#include <algorithm>
#include <thread>

namespace tenure::engine {
namespace {

using std::chrono::microseconds;

// Between two looks at a hold. It doubles: most are brief, and a long one should cost few reads.
constexpr microseconds first_pause{50};
constexpr microseconds longest_pause{2000};
// Bounds the wait for a holder that died, whatever its field says.
constexpr Millis most_patience{120'000};

void remove_hold(const Space& space, std::string_view key, std::string_view text) {
  Batch batch;
  batch.guard(expect::equals(text), Op::hget, key, field::hold);
  batch.add(Op::hdel, key, field::hold);
  space.store().run(batch);
}

}  // namespace

void wait_out_hold(const Space& space, std::string_view key) {
  const Replies first = space.store().call(Op::hget, key, field::hold);
  if (first[0].is_nil()) return;
  const std::string_view text = first[0].text();
  std::string_view patience = text;
  take_until(patience, ' ');
  const SteadyTime end =
      steady_after(std::min(Millis(to_integer(patience).value_or(0)), most_patience));

  for (microseconds pause = first_pause; SteadyClock::now() < end;) {
    std::this_thread::sleep_for(pause);
    pause = std::min(2 * pause, longest_pause);
    if (space.store().call(Op::hget, key, field::hold)[0].text() != text) return;
  }
  remove_hold(space, key, text);
}

void Hold::take(std::vector<Tree> trees, Millis patience) {
  release();
  std::ranges::sort(trees);
  text_ = cat(random_token(), " ", patience.count());
  for (Tree& tree : trees) {
    Batch batch;
    batch.guard(expect::equals(tree.head), Op::hget, tree.key, field::head);
    const size_t is_free =
        batch.guard(expect::equals_or_absent(text_), Op::hget, tree.key, field::hold);
    batch.add(Op::hset, tree.key, field::hold, text_);
    batch.mark_as_freeing_memory();
    held_.push_back(std::move(tree.key));
    while (space_.store().run(batch).failed_guard() == is_free) {
      wait_out_hold(space_, held_.back());
    }
  }
}

void Hold::release() noexcept {
  if (text_.empty()) return;
  run_reporting(space_.store(), [&] {
    for (const std::string& key : held_) remove_hold(space_, key, text_);
  });
  held_.clear();
  text_.clear();
}

}  // namespace tenure::engine
