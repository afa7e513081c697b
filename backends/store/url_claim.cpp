#include <tenure/detail/url_claim.h>

#include <map>

#include "store/forks.h"

namespace tenure::detail {
namespace {

using Claims = std::map<std::string, std::weak_ptr<WrapStore>, std::less<>>;

// Guarded by forks::mutex.
Claims& claims() {
  static auto* const all = new Claims;  // Never destroyed: a static object may open a store.
  return *all;
}

std::shared_ptr<WrapStore> find_claim(std::string_view url) {
  const std::lock_guard lock(forks::mutex);
  const auto found = claims().find(url.substr(0, url.find('?')));
  return found == claims().end() ? nullptr : found->second.lock();
}

}  // namespace

std::shared_ptr<void> claim_url(const std::string& url, WrapStore wrap) {
  auto claim = std::make_shared<WrapStore>(std::move(wrap));
  const std::lock_guard lock(forks::mutex);
  std::erase_if(claims(), [](const auto& entry) { return entry.second.expired(); });
  claims()[url] = claim;
  return claim;
}

std::shared_ptr<Store> as_claimed(std::string_view url, std::shared_ptr<Store> store) {
  const std::shared_ptr<WrapStore> wrap = find_claim(url);
  return wrap ? (*wrap)(std::move(store)) : std::move(store);
}

}  // namespace tenure::detail
