#include "support/backend.h"

#include "support/backend_kinds.h"

namespace tenure::test {

BackendTest::BackendTest() = default;

BackendTest::~BackendTest() { store.reset(); }

void BackendTest::SetUp() {
  backend_ = Backend::make(GetParam());
  if (backend_ == nullptr) GTEST_SKIP() << "no redis-server on PATH";
  reopen();
}

std::string BackendTest::url(std::string_view options) const { return backend_->url(options); }

StoreOptions BackendTest::store_options() const { return {.clock = clock()}; }

std::shared_ptr<ManualClock> BackendTest::clock() const { return backend_->clock(); }

void BackendTest::advance(Millis step) { backend_->advance(step); }

std::shared_ptr<Store> BackendTest::reopen(std::string_view options) {
  store = backend_->reopen(std::move(store), options);
  return store;
}

std::vector<std::string> BackendTest::all_keys() const { return keys_of(*store); }

}  // namespace tenure::test
