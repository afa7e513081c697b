#include "catalog.h"
#include "copy/namespace_copy.h"
#include "copy/target.h"
#include "layout/head.h"
#include "layout/names.h"
#include "upkeep/gc.h"

#include <tenure/copy.h>

#include <algorithm>
#include <map>

namespace tenure {
namespace engine {
namespace {

// What the record of a domain or a namespace holds.
struct Settings {
  Policy default_policy;
  int64_t fence;

  bool operator==(const Settings&) const = default;
};

struct Catalog {
  Settings domain;
  std::map<std::string, Settings> namespaces = {};

  bool operator==(const Catalog&) const = default;
};

int64_t read_fence(Store& store, std::string_view record) {
  return to_integer(store.call(Op::hget, record, field::fence)[0].text()).value_or(0);
}

Catalog read_catalog(const std::shared_ptr<Store>& store, std::string_view domain) {
  Catalog catalog{{read_domain(*store, domain), read_fence(*store, domain_key(domain))}};
  for (const std::string& name : listed_namespaces(*store, domain)) {
    const Space space(store, domain, name);
    const int64_t fence = read_fence(*store, space.keys().settings());
    if (const std::optional<Policy> policy = read_namespace(space)) {
      catalog.namespaces.emplace(name, Settings{*policy, fence});
    } else {
      // Its deletion would have ended by handing the counter to the domain.
      catalog.domain.fence = std::max(catalog.domain.fence, fence);
    }
  }
  return catalog;
}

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
        catalog_(read_catalog(from, domain)),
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
    target_.publish(catalog_.domain.default_policy, catalog_.domain.fence);
    return {catalog_.namespaces.size(), verified_};
  }

 private:
  using Stage = CopyProgress::Stage;

  void fill() {
    std::vector<std::unique_ptr<Space>> copies;
    start(Stage::copying);
    for (const auto& [name, settings] : catalog_.namespaces) {
      const Space& to = *copies.emplace_back(target_.claim(name));
      to.store().call(Op::hset, to.keys().settings(), field::policy,
                      encode_policy(settings.default_policy), field::fence, settings.fence);
      run_pass(&NamespaceCopy::copy, to);
    }
    start(Stage::verifying);
    for (const auto& to : copies) run_pass(&NamespaceCopy::verify, *to);
    verified_ = keys_;

    start(Stage::finishing);
    for (const auto& to : copies) {
      report(to->name(), 0);
      // Parts of trees that expired halfway, and expired referrers, which nothing would reclaim.
      collect_garbage(*to);
      CopyTarget::release(*to);
    }
    require_same_catalog();
  }

  void run_pass(void (NamespaceCopy::*pass)() const, const Space& to) {
    const Space from(from_, domain_, to.name());
    (NamespaceCopy(from, to, shift_, [&](size_t keys) { report(to.name(), keys); }).*pass)();
  }

  void require_same_catalog() const {
    if (from_->contains(domain_key(domain_)) && read_catalog(from_, domain_) == catalog_) return;
    throw SourceChanged(
        "the source changed during the copy: a namespace, a default policy or a fencing counter "
        "differs from its copy; stop the writers and copy again");
  }

  // The domain's record stays, so that a program cannot take the target for a new, empty store.
  void give_room_back() const {
    try {
      target_.clear([](std::string_view /*name*/, size_t /*keys*/) {});
    } catch (const Error&) {
      return;  // The first failure is the one to report, and the next copy clears the rest.
    }
  }

  void start(Stage stage) {
    stage_ = stage;
    keys_ = 0;
  }

  void report(std::string_view name, size_t keys) {
    keys_ += keys;
    if (options_.on_progress) options_.on_progress({stage_, name, keys_});
  }

  std::shared_ptr<Store> from_;
  std::string_view domain_;
  const CopyOptions& options_;
  Catalog catalog_;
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
