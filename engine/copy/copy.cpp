#include "copy/namespace_copy.h"
#include "copy/settings.h"
#include "copy/target.h"
#include "layout/names.h"
#include "upkeep/gc.h"

#include <tenure/copy.h>

#include <vector>

namespace tenure {
namespace engine {
namespace {

// How far the target's clock is ahead. Clocks that cannot be told apart count as one, so that
// deadlines stay exactly as they are.
Millis clock_shift(Store& from, Store& to) {
  const TimePoint before = from.now();
  const TimePoint there = to.now();
  const TimePoint after = from.now();
  if (before <= there && there <= after) return Millis(0);
  return there - (before + (after - before) / 2);
}

class DomainCopy {
 public:
  DomainCopy(const std::shared_ptr<Store>& from, const std::shared_ptr<Store>& to,
             std::string_view domain, const CopyOptions& options)
      : from_(from),
        domain_(domain),
        options_(options),
        settings_(DomainSettings::read(from, domain)),
        target_(to, domain),
        shift_(clock_shift(*from, *to)) {}

  CopyResult run() {
    target_.clear([&](std::string_view name, size_t keys) { report(name, keys); });
    try {
      fill();
    } catch (const SourceChanged&) {
      give_room_back();
      throw;
    } catch (const LimitExceeded&) {
      give_room_back();
      throw;
    }
    target_.publish(settings_.own);
    return {settings_.namespaces.size(), verified_};
  }

 private:
  using Stage = CopyProgress::Stage;

  void fill() {
    Spaces sources;
    Spaces targets;
    std::vector<NamespaceCopy> copies;
    start(Stage::copying);
    for (const auto& [name, settings] : settings_.namespaces) {
      const Space& from = *sources.emplace_back(std::make_shared<Space>(from_, domain_, name));
      const Space& to = *targets.emplace_back(target_.create(name, settings));
      copies.emplace_back(from, to, shift_, [this, &to](size_t keys) { report(to.name(), keys); });
    }
    using Page = std::span<const LiveKey>;
    for_each_live_page(sources, [&](size_t i, Page keys) { copies[i].copy(keys); });
    start(Stage::verifying);
    for_each_live_page(sources, [&](size_t i, Page keys) { copies[i].verify(keys); });
    for_each_live_page(targets, [&](size_t i, Page keys) { copies[i].require_in_source(keys); });
    verified_ = keys_;

    start(Stage::finishing);
    // Parts of trees that expired halfway, and expired referrers, which nothing would reclaim.
    collect_garbage(targets);
    for (const auto& to : targets) CopyTarget::release(*to);
    settings_.require_unchanged(from_, domain_, "copy");
  }

  // The domain's record stays, so that a program cannot take the target for a new, empty store.
  void give_room_back() const {
    try {
      target_.clear();
    } catch (const Error&) {
      return;  // The first failure is the one to report, and the next copy clears the rest.
    }
  }

  void start(Stage stage) {
    stage_ = stage;
    keys_ = 0;
    report("", 0);
  }

  void report(std::string_view name, size_t keys) {
    keys_ += keys;
    if (options_.on_progress) options_.on_progress({stage_, name, keys_});
  }

  std::shared_ptr<Store> from_;
  std::string_view domain_;
  const CopyOptions& options_;
  DomainSettings settings_;
  CopyTarget target_;
  Millis shift_;
  Stage stage_ = Stage::clearing;
  uint64_t keys_ = 0;
  uint64_t verified_ = 0;
};

}  // namespace
}  // namespace engine

CopyResult copy_domain(const std::shared_ptr<Store>& from, const std::shared_ptr<Store>& to,
                       std::string_view domain, const CopyOptions& options) {
  if (from == nullptr || to == nullptr) throw InvalidArgument("a copy needs two stores");
  engine::check_scope_name("domain", domain);
  return engine::DomainCopy(from, to, domain, options).run();
}

bool discard_copy(const std::shared_ptr<Store>& store, std::string_view domain) {
  if (store == nullptr) throw InvalidArgument("discarding a copy needs a store");
  engine::check_scope_name("domain", domain);
  return engine::CopyTarget::discard(store, domain);
}

}  // namespace tenure
