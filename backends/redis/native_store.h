#pragma once

#include "redis/remote_store.h"

namespace tenure::redis {

// A store on Tenure's own server, which takes each of Store's calls as one command.
class NativeStore final : public RemoteStore {
 public:
  explicit NativeStore(std::unique_ptr<Client> client) : RemoteStore(std::move(client)) {}

  void execute(const BatchView& batch, Replies& replies) override;
  ExpiryStep expire_step(size_t limit) override;
  StoreStats stats() override;

 private:
  void wait_until(std::string_view key, Deadline deadline, const std::stop_token& stop) override;
};

}  // namespace tenure::redis
