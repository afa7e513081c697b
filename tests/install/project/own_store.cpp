// A Store that is not the library's, put to the installed contract.

#include <tenure/store_wrapper.h>

#include "store_contract.h"

namespace {

class OwnStore final : public tenure::StoreWrapper {
 public:
  using StoreWrapper::StoreWrapper;
};

class OwnSubject final : public tenure::contract::Subject {
 public:
  std::shared_ptr<tenure::Store> open() override {
    return std::make_shared<OwnStore>(tenure::Store::open("memory:", {.clock = clock_}));
  }

  void advance(tenure::Millis step) override { clock_->advance(step); }

 private:
  std::shared_ptr<tenure::ManualClock> clock_ = std::make_shared<tenure::ManualClock>();
};

}  // namespace

std::vector<tenure::contract::Candidate> tenure::contract::candidates() {
  return {{"own", [] { return std::make_unique<OwnSubject>(); }}};
}
