#include "catalog.h"
#include "handles/handle.h"
#include "layout/names.h"
#include "names/lookup.h"
#include "names/route.h"
#include "open_domain.h"
#include "upkeep/backlog.h"
#include "upkeep/check.h"
#include "upkeep/gc.h"

#include <tenure/domain.h>
#include <tenure/printable.h>

#include <ostream>

namespace tenure {

using engine::cat;
using engine::Space;

namespace {

std::shared_ptr<Space> space_of(const std::shared_ptr<engine::OpenDomain>& domain,
                                std::string_view name) {
  engine::check_scope_name("namespace", name);
  return std::make_shared<Space>(domain->store(), domain->name(), name, domain, domain->activity());
}

engine::Spaces spaces_of(const std::shared_ptr<engine::OpenDomain>& domain,
                         const std::vector<std::string>& names) {
  engine::Spaces spaces;
  for (const std::string& name : names) spaces.push_back(space_of(domain, name));
  return spaces;
}

std::shared_ptr<Space> existing_space(const std::shared_ptr<engine::OpenDomain>& domain,
                                      std::string_view name) {
  std::shared_ptr<Space> space = space_of(domain, name);
  Namespace(space).default_policy();  // Throws NotFound.
  return space;
}

// An empty `space` stands for the domain itself.
void require_same_default(std::string_view domain, std::string_view space, const Policy& stored,
                          const std::optional<Policy>& wanted) {
  if (!wanted || *wanted == stored) return;
  const std::string what = space.empty() ? cat("domain ", domain) : cat("namespace ", space);
  // A default policy reads as the command's flag for it: "ttl 1h".
  const std::string command = cat("tenure defaults ", space, space.empty() ? "" : " ", "--",
                                  to_string(*wanted), " --domain ", domain);
  throw InvalidArgument(cat("the ", what, " has the default policy '", to_string(stored),
                            "', not '", to_string(*wanted),
                            "'; change it with set_default_policy, or run ", command));
}

// Has the store remove the keys that have expired by now.
size_t remove_expired_keys(Store& store) {
  constexpr size_t step_size = 10'000;
  // Keys that expire meanwhile must not keep it going. Redis may need a second pass, as its cursor
  // starts anywhere.
  size_t removed = 0;
  for (uint64_t steps = 2 * (store.stats().keys / step_size + 2); steps > 0; --steps) {
    const ExpiryStep step = store.expire_step(step_size);
    removed += step.removed;
    if (!step.more_due) break;
  }
  return removed;
}

}  // namespace

std::ostream& operator<<(std::ostream& out, const Problem& problem) {
  return out << printable(problem.object + ": " + problem.description);
}

Domain Domain::open(std::string_view url, std::string_view name, const DomainOptions& options) {
  engine::check_scope_name("domain", name);
  return open(Store::open(url), name, options);
}

Domain Domain::open(std::shared_ptr<Store> store, std::string_view name,
                    const DomainOptions& options) {
  if (store == nullptr) throw InvalidArgument("a domain needs a store");
  engine::check_scope_name("domain", name);
  if (options.default_policy) engine::check_default_policy(*options.default_policy);
  store->require_no_eviction();
  if (options.create && !store->settings().read_only) {
    engine::create_domain_if_missing(*store, name,
                                     options.default_policy.value_or(Policy::permanent()));
  }
  require_same_default(name, "", engine::read_domain(*store, name), options.default_policy);
  return Domain(std::make_shared<engine::OpenDomain>(std::move(store), name, options));
}

std::vector<std::string> Domain::list(Store& store) { return engine::listed_domains(store); }

const std::string& Domain::name() const { return open_->name(); }

const std::shared_ptr<Store>& Domain::store() const { return open_->store(); }

Policy Domain::default_policy() const { return engine::read_domain(*store(), name()); }

void Domain::set_default_policy(const Policy& policy) const {
  engine::check_default_policy(policy);
  engine::write_domain_default(*store(), name(), policy);
}

Namespace Domain::ensure_namespace(std::string_view name,
                                   const std::optional<Policy>& default_policy) const {
  if (default_policy) engine::check_default_policy(*default_policy);
  std::shared_ptr<Space> space = space_of(open_, name);
  std::optional<Policy> stored;
  while (!(stored = engine::read_namespace(*space))) {
    engine::create_namespace_if_missing(space, default_policy);
  }
  require_same_default(open_->name(), name, *stored, default_policy);
  return Namespace(std::move(space));
}

Namespace Domain::get_namespace(std::string_view name) const {
  return Namespace(existing_space(open_, name));
}

std::optional<Namespace> Domain::find_namespace(std::string_view name) const {
  std::shared_ptr<Space> space = space_of(open_, name);
  if (!engine::read_namespace(*space)) return std::nullopt;
  return Namespace(std::move(space));
}

std::vector<std::string> Domain::namespaces() const {
  std::vector<std::string> names = engine::listed_namespaces(*store(), name());
  std::erase_if(names, [&](const std::string& listed) { return !find_namespace(listed); });
  return names;
}

bool Domain::delete_namespace(std::string_view name) const {
  return engine::remove_namespaces({space_of(open_, name)}) == 1;
}

void Domain::destroy() const {
  for (std::vector<std::string> names;
       !(names = engine::listed_namespaces(*store(), name())).empty();) {
    engine::remove_namespaces(spaces_of(open_, names));
  }
  engine::remove_domain(*store(), name());
}

Object Domain::resolve(std::string_view uri) const { return at(Uri::parse(uri)).object(); }

Path Domain::at(const Uri& uri) const {
  if (!uri.domain.empty() && uri.domain != name()) {
    throw InvalidArgument(cat(uri.to_string(), " is not in the domain ", name()));
  }
  if (uri.name.empty()) {
    throw InvalidArgument(cat(uri.to_string(), " is a namespace; add an object's name"));
  }
  auto route = std::make_unique<engine::Route>(
      engine::Route{existing_space(open_, uri.namespace_name), uri.name});
  for (const std::string& step : uri.steps) route->steps.push_back({.key = step, .is_text = true});
  if (engine::is_anonymous(uri.name)) {
    engine::transact(*route->space, uri.name, [&](engine::Transaction& txn) {
      const engine::Node* node = txn.node(uri.name);
      if (node == nullptr) engine::throw_no_name(txn.space(), uri.name);
      route->container = engine::live_value(engine::handle_to(route->space, *node), node->type);
    });
  }
  return Path(std::move(route));
}

ExpiryStep Domain::expire_step(size_t limit) const {
  if (limit == 0) throw InvalidArgument("an expiry step needs a limit of at least 1");
  if (store()->settings().read_only) return {};
  const engine::Janitor::Step trees = open_->janitor().step(limit, limit);
  const bool more_trees = trees.has_work || !trees.finished_round;
  if (more_trees || trees.removed >= limit) return {trees.removed, true};
  const ExpiryStep keys = store()->expire_step(limit - trees.removed);
  return {trees.removed + keys.removed, keys.more_due};
}

DomainStats Domain::stats() const {
  DomainStats stats;
  const TimePoint now = store()->now();
  for (const std::string& listed : namespaces()) {
    ++stats.namespaces;
    engine::add_backlog(*space_of(open_, listed), now, stats);
  }
  return stats;
}

size_t Domain::run_gc() const {
  const size_t expired = remove_expired_keys(*store());
  return expired +
         engine::collect_garbage(spaces_of(open_, engine::listed_namespaces(*store(), name())));
}

size_t Domain::run_gc(std::string_view namespace_name) const {
  const std::shared_ptr<Space> space = existing_space(open_, namespace_name);
  // The store cannot tell whose keys it removes, so they are not counted.
  remove_expired_keys(*store());
  return engine::collect_garbage({space});
}

std::vector<Problem> Domain::check() const {
  return engine::find_problems(spaces_of(open_, namespaces()));
}

}  // namespace tenure
