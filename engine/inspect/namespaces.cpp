#include "catalog.h"
#include "handles/scan.h"
#include "names/lookup.h"

#include <tenure/inspect.h>

#include <map>

namespace tenure {
namespace engine {
namespace {

constexpr size_t keys_per_page = 1000;

// By namespace, the names whose records are among these keys and have not been seen.
std::map<std::string, std::vector<std::string>> new_names(std::span<const std::string> keys,
                                                          std::string_view domain, SeenOnce& seen) {
  std::map<std::string, std::vector<std::string>> names;
  for (const std::string& key : keys) {
    std::string_view rest = key;
    rest.remove_prefix(rest.find(':', rest.find('{')) + 1);
    const std::string space(take_until(rest, '}'));
    const std::string start = Keys(domain, space).record("");
    if (key.starts_with(start) && key[start.size()] != '~' && seen.is_new(SeenOnce::digest(key))) {
      names[space].push_back(key.substr(start.size()));
    }
  }
  return names;
}

std::map<std::string, uint64_t> count_names(const Domain& domain) {
  const std::string pattern = Keys(domain.name(), "*").record("[^~]*");
  std::map<std::string, uint64_t> counts;
  SeenOnce seen;
  ScanPage page;
  do {
    page = domain.store()->scan(page.cursor, pattern, keys_per_page);
    for (auto& [space, names] : new_names(page.keys, domain.name(), seen)) {
      keep_present(Space(domain.store(), domain.name(), space), names);
      counts[space] += names.size();
    }
  } while (!page.cursor.empty());
  return counts;
}

}  // namespace
}  // namespace engine

std::vector<NamespaceDescription> describe_namespaces(const Domain& domain) {
  std::map<std::string, uint64_t> sizes = engine::count_names(domain);
  std::vector<NamespaceDescription> descriptions;
  for (const std::string& name : engine::listed_namespaces(*domain.store(), domain.name())) {
    const engine::Space space(domain.store(), domain.name(), name);
    if (const std::optional<Policy> policy = engine::read_namespace(space)) {
      descriptions.push_back({name, *policy, sizes[name]});
    }
  }
  return descriptions;
}

}  // namespace tenure
