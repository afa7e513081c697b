#pragma once

// How a Sandbox gets between Store::open and its caller. Nothing here is exported.

#include <tenure/store.h>

#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace tenure::detail {

using WrapStore = std::function<std::shared_ptr<Store>(std::shared_ptr<Store>)>;

// While the result lives, each store that is opened at `url`, with whatever options, goes through
// `wrap`.
[[nodiscard]] std::shared_ptr<void> claim_url(const std::string& url, WrapStore wrap);

// `store`, which was opened at `url`, as a claim on that URL wraps it.
std::shared_ptr<Store> as_claimed(std::string_view url, std::shared_ptr<Store> store);

}  // namespace tenure::detail
