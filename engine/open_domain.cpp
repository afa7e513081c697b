#include "open_domain.h"

namespace tenure::engine {
namespace {

// The closing step removes more keys than the process made, so that a series of short programs
// leaves no growing backlog, and some tens of milliseconds' worth beyond that.
constexpr size_t closing_keys_per_container = 4;
constexpr size_t closing_steps = 20;

}  // namespace

OpenDomain::OpenDomain(std::shared_ptr<Store> store, std::string_view name, DomainOptions options)
    : store_(std::move(store)), name_(name), options_(std::move(options)) {
  janitor();
}

OpenDomain::~OpenDomain() {
  const StoreSettings& settings = store_->settings();
  if (!activity_.wrote || !settings.active_expiry || epoch_ != process_epoch()) return;
  run_reporting(*store_, [&] {
    size_t budget = closing_steps * settings.expiry_step_size +
                    closing_keys_per_container * activity_.containers_made;
    // The first round may be one that the background thread had half done.
    for (int rounds = 0; budget > 0;) {
      const Janitor::Step step = janitor().step(budget, settings.expiry_step_size);
      budget -= std::min(budget, step.spent);
      if (step.finished_round && !step.has_work && (++rounds == 2 || step.started_round)) break;
    }
  });
}

}  // namespace tenure::engine
