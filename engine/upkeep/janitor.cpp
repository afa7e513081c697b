#include "upkeep/janitor.h"

#include "catalog.h"
#include "upkeep/gc.h"
#include "upkeep/reclaim.h"

namespace tenure::engine {
namespace {

// With nothing due, the pause between steps doubles up to this, so an idle domain costs little.
constexpr Millis longest_pause{1000};
// In one background step. Each costs a round trip, even with nothing due.
constexpr size_t namespaces_per_step = 64;

}  // namespace

Janitor::Janitor(std::shared_ptr<Store> store, std::string domain,
                 std::optional<Lifetime> gc_interval)
    : store_(std::move(store)),
      domain_(std::move(domain)),
      pause_(store_->settings().expiry_interval) {
  const StoreSettings& settings = store_->settings();
  if (settings.read_only) return;
  if (settings.active_expiry) {
    reclaimer_.emplace(steady_after(pause_), [this] { return reclaim_in_background(); });
  }
  if (gc_interval) {
    collector_.emplace(steady_after(gc_interval->millis()), [this, gc_interval] {
      run_reporting(*store_, [this] { collect_in_background(); });
      return steady_after(gc_interval->millis());
    });
  }
}

Janitor::~Janitor() { closing_.request_stop(); }

Janitor::Step Janitor::step(size_t limit, size_t most_namespaces) {
  const std::lock_guard lock(mutex_);
  Step step{.started_round = unvisited_.empty()};
  if (step.started_round) {
    unvisited_ = listed_namespaces(*store_, domain_);
    round_left_work_ = false;
  }
  for (; !unvisited_.empty() && most_namespaces > 0; --most_namespaces) {
    if (step.spent > 0 && step.spent + least_useful_limit > limit) break;
    // It leaves the list first, so that one that fails does not keep the others from their turn.
    const std::string name = std::move(unvisited_.back());
    unvisited_.pop_back();
    const ReclaimStep done = reclaim(Space(store_, domain_, name), limit - step.spent);
    step.removed += done.removed;
    step.spent += done.spent;
    if (done.more_due) {
      round_left_work_ = true;
      // It gets another turn in the next round, which lists any new namespaces too.
      break;
    }
  }
  step.has_work = round_left_work_;
  step.finished_round = unvisited_.empty();
  return step;
}

SteadyTime Janitor::reclaim_in_background() {
  const StoreSettings& settings = store_->settings();
  Step done{.finished_round = true};
  run_reporting(*store_, [&] { done = step(settings.expiry_step_size, namespaces_per_step); });
  const bool is_idle = done.removed == 0 && !done.has_work && done.finished_round;
  pause_ =
      std::max(settings.expiry_interval, is_idle ? std::min(2 * pause_, longest_pause) : Millis(0));
  return steady_after(done.has_work ? Millis(0) : pause_);
}

void Janitor::collect_in_background() {
  run_reporting(*store_, [&] {
    collect_garbage(spaces_named(store_, domain_, listed_namespaces(*store_, domain_)),
                    closing_.get_token());
  });
}

}  // namespace tenure::engine
