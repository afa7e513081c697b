#include "copy/target.h"

#include "catalog.h"
#include "layout/head.h"
#include "runtime/random.h"

#include <tenure/store_wrapper.h>

#include <vector>

namespace tenure::engine {
namespace {

[[noreturn]] void throw_taken_over() {
  throw Unavailable("another copy or import of the domain to the same store has taken over");
}

// Adds a guard on a namespace's claim to every batch.
class ClaimedStore final : public StoreWrapper {
 public:
  ClaimedStore(std::shared_ptr<Store> inner, std::string_view key, std::string_view token)
      : StoreWrapper(std::move(inner)) {
    claim_.guard(expect::equals(token), Op::get, key);
  }

  void execute(const BatchView& batch, Replies& replies) override {
    std::vector<Guard> guards(batch.guards.begin(), batch.guards.end());
    guards.push_back(claim_.view().guards.front());
    StoreWrapper::execute({guards, batch.commands, batch.frees_memory}, replies);
    if (replies.failed_guard() == batch.guards.size()) throw_taken_over();
  }

 private:
  Batch claim_;
};

}  // namespace

CopyTarget::CopyTarget(std::shared_ptr<Store> store, std::string_view domain)
    : CopyTarget(std::move(store), domain, random_token()) {
  store_->require_no_eviction();
  Batch batch;
  if (!take_over(batch)) {
    throw InvalidArgument(
        cat("the target already has a domain ", domain_, ", which is never overwritten"));
  }
}

CopyTarget::CopyTarget(std::shared_ptr<Store> store, std::string_view domain, std::string token)
    : store_(std::move(store)), domain_(domain), token_(std::move(token)) {}

bool CopyTarget::discard(std::shared_ptr<Store> store, std::string_view domain) {
  const CopyTarget target(std::move(store), domain, random_token());
  Batch unfinished;
  unfinished.guard(expect::present(), Op::hget, domain_key(domain), field::copy);
  if (!target.take_over(unfinished)) return false;
  target.remove();
  return true;
}

bool CopyTarget::take_over(Batch& batch) const {
  batch.guard(expect::absent(), Op::hget, domain_key(domain_), field::format);
  batch.add(Op::hset, domain_key(domain_), field::copy, token_);
  batch.mark_as_freeing_memory();
  return !store_->run(batch).refused();
}

void CopyTarget::run_as_owner(Batch& batch) const {
  batch.guard(expect::equals(token_), Op::hget, domain_key(domain_), field::copy);
  batch.mark_as_freeing_memory();
  if (store_->run(batch).refused()) throw_taken_over();
}

void CopyTarget::require_ownership() const {
  if (store_->call(Op::hget, domain_key(domain_), field::copy)[0].text() != token_) {
    throw_taken_over();
  }
}

std::unique_ptr<Space> CopyTarget::claim(std::string_view name) const {
  const std::string key = Keys(domain_, name).copy_claim();
  for (bool claimed = false; !claimed;) {
    // Read while the domain is ours, so this is never the claim of a later copy.
    const std::string earlier = store_->get(key).value_or("");
    Batch listing;
    listing.add(Op::sadd, namespaces_key(domain_), name);
    run_as_owner(listing);
    Batch batch;
    batch.guard(expect::equals_or_absent(earlier), Op::get, key);
    batch.add(Op::set, key, token_);
    batch.mark_as_freeing_memory();
    claimed = !store_->run(batch).refused();
  }
  const auto guarded = std::make_shared<ClaimedStore>(store_, key, token_);
  try {
    require_ownership();
  } catch (const Unavailable&) {
    guarded->erase(key);
    throw;
  }
  return std::make_unique<Space>(guarded, domain_, name);
}

std::unique_ptr<Space> CopyTarget::create(std::string_view name, const Settings& settings) const {
  std::unique_ptr<Space> space = claim(name);
  space->store().call(Op::hset, space->keys().settings(), field::policy,
                      encode_policy(settings.default_policy), field::fence, settings.fence);
  return space;
}

void CopyTarget::release(const Space& claimed) {
  claimed.store().erase(claimed.keys().copy_claim());
}

void CopyTarget::clear(const std::function<void(std::string_view, size_t)>& removed) const {
  Spaces spaces;
  for (const std::string& name : listed_namespaces(*store_, domain_)) spaces.push_back(claim(name));
  DomainScan scan(spaces, DomainScan::Of::keys);
  for (DomainScan::Page page; scan.next(page);) {
    const Space& space = *spaces[page.space];
    Batch batch;
    for (const std::string& rest : page.keys) {
      const std::string key = cat(space.keys().prefix(), rest);
      if (key != space.keys().copy_claim()) batch.add(Op::unlink, key);
    }
    if (!batch.empty()) space.store().run(batch);
    if (removed) removed(space.name(), page.keys.size());
  }
  for (const auto& space : spaces) {
    release(*space);
    Batch unlisting;
    unlisting.add(Op::srem, namespaces_key(domain_), space->name());
    run_as_owner(unlisting);
  }
}

void CopyTarget::publish(const Settings& settings) const {
  const std::string key = domain_key(domain_);
  store_->call(Op::sadd, domains_key, domain_);
  Batch batch;
  batch.add(Op::hset, key, field::format, format_version, field::policy,
            encode_policy(settings.default_policy));
  if (settings.fence > 0) batch.add(Op::hset, key, field::fence, settings.fence);
  batch.add(Op::hdel, key, field::copy);
  run_as_owner(batch);
}

void CopyTarget::remove() const {
  clear();
  Batch batch;
  batch.add(Op::unlink, domain_key(domain_));
  run_as_owner(batch);
  unlist_domain(*store_, domain_);
}

}  // namespace tenure::engine
