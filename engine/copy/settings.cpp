#include "copy/settings.h"

#include "catalog.h"

#include <tenure/copy.h>

#include <algorithm>

namespace tenure::engine {
namespace {

int64_t read_fence(Store& store, std::string_view record) {
  return to_integer(store.call(Op::hget, record, field::fence)[0].text()).value_or(0);
}

}  // namespace

DomainSettings DomainSettings::read(const std::shared_ptr<Store>& store, std::string_view domain) {
  DomainSettings settings{{read_domain(*store, domain), read_fence(*store, domain_key(domain))}};
  for (const std::string& name : listed_namespaces(*store, domain)) {
    const Space space(store, domain, name);
    const int64_t fence = read_fence(*store, space.keys().settings());
    if (const std::optional<Policy> policy = read_namespace(space)) {
      settings.namespaces.emplace(name, Settings{*policy, fence});
    } else {
      // Its deletion would have ended by handing the counter to the domain.
      settings.own.fence = std::max(settings.own.fence, fence);
    }
  }
  return settings;
}

void DomainSettings::require_unchanged(const std::shared_ptr<Store>& store, std::string_view domain,
                                       std::string_view work) const {
  if (store->contains(domain_key(domain)) && read(store, domain) == *this) return;
  throw_source_changed(work, "a namespace, a default policy or a fencing counter");
}

void throw_source_changed(std::string_view work, std::string_view what_differs) {
  throw SourceChanged(cat("the source changed during the ", work, ": ", what_differs,
                          " differs from what was read; stop the writers and ", work, " again, or ",
                          work, " from a backup"));
}

}  // namespace tenure::engine
