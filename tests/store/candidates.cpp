// Tenure's own stores, as the contract's candidates.

#include "contract/store_contract.h"
#include "support/backend.h"
#include "support/backend_kinds.h"

namespace tenure::contract {
namespace {

class OnBackend final : public Subject {
 public:
  explicit OnBackend(std::unique_ptr<test::Backend> backend) : backend_(std::move(backend)) {}

  std::shared_ptr<Store> open() override { return reopen(nullptr, Access::read_write); }
  void advance(Millis step) override { backend_->advance(step); }
  std::shared_ptr<Store> reopen(std::shared_ptr<Store> old, Access access) override {
    return backend_->reopen(std::move(old), access == Access::read_only ? "read_only=true" : "");
  }

 private:
  std::unique_ptr<test::Backend> backend_;
};

std::unique_ptr<Subject> subject_on(const std::string& name) {
  std::unique_ptr<test::Backend> backend = test::Backend::make(name);
  return backend ? std::make_unique<OnBackend>(std::move(backend)) : nullptr;
}

}  // namespace

std::vector<Candidate> candidates() {
  std::vector<Candidate> all;
  for (const std::string& name : test::backend_names()) {
    // These two allow only keys with a prefix, or with one hash tag.
    if (name == "tls" || name == "cluster") continue;
    all.push_back({name, [name] { return subject_on(name); }});
  }
  return all;
}

}  // namespace tenure::contract
