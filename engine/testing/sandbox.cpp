#include "layout/text.h"
#include "testing/site.h"

#include <tenure/detail/url_claim.h>
#include <tenure/testing.h>

#include <ostream>

namespace tenure {
namespace {

// The result keeps the site, so a handle that outlives its sandbox still has a directory or server.
std::shared_ptr<Store> adopt(const std::shared_ptr<engine::Site>& site,
                             std::shared_ptr<Store> opened) {
  struct Tenancy {
    std::shared_ptr<engine::Site> site;
    std::shared_ptr<Store> store;  // It closes first.
  };
  const auto tenancy = std::make_shared<Tenancy>(Tenancy{site, site->adopt(std::move(opened))});
  return {tenancy, tenancy->store.get()};
}

}  // namespace

std::ostream& operator<<(std::ostream& out, TestBackend backend) {
  if (backend == TestBackend::redis) return out << "redis";
  return out << (backend == TestBackend::rocksdb ? "rocksdb" : "memory");
}

Sandbox::Sandbox(TestBackend backend) : Sandbox(SandboxOptions{.backend = backend}) {}

Sandbox::Sandbox(const SandboxOptions& options)
    : site_(engine::Site::make(options)),
      store_(std::make_shared<FaultyStore>(adopt(site_, Store::open(url())))),
      domain_(Domain::open(store_, options.domain, options.domain_options)),
      url_claim_(
          detail::claim_url(url(), [site = site_, first = store_](std::shared_ptr<Store> opened) {
            return std::make_shared<FaultyStore>(adopt(site, std::move(opened)), *first);
          })) {}

Sandbox::~Sandbox() { store_->heal(); }

const std::string& Sandbox::url() const { return site_->url(); }

TimePoint Sandbox::now() const { return site_->now(); }

void Sandbox::advance(Millis step) const {
  if (step < Millis(0) || step > Lifetime::longest) {
    throw InvalidArgument(
        engine::cat("a sandbox advances by zero to 100 years, not ", format_duration(step)));
  }
  site_->advance(step);
}

}  // namespace tenure
