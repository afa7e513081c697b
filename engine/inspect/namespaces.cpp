#include "catalog.h"
#include "handles/scan.h"
#include "names/lookup.h"

#include <tenure/inspect.h>

namespace tenure {

std::vector<NamespaceDescription> describe_namespaces(const Domain& domain) {
  using namespace engine;
  const Spaces spaces = spaces_named(domain.store(), domain.name(),
                                     listed_namespaces(*domain.store(), domain.name()));
  std::vector<uint64_t> sizes(spaces.size());
  SeenOnce seen;
  DomainScan scan(spaces, DomainScan::Of::names);
  for (DomainScan::Page page; scan.next(page);) {
    const Space& space = *spaces[page.space];
    std::erase_if(page.keys, [&](const std::string& name) {
      return !seen.is_new(SeenOnce::digest(space.keys().record(name)));
    });
    keep_present(space, page.keys);
    sizes[page.space] += page.keys.size();
  }
  std::vector<NamespaceDescription> descriptions;
  for (size_t i = 0; i < spaces.size(); ++i) {
    if (const std::optional<Policy> policy = read_namespace(*spaces[i])) {
      descriptions.push_back({spaces[i]->name(), *policy, sizes[i]});
    }
  }
  return descriptions;
}

}  // namespace tenure
