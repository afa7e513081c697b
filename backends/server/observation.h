#pragma once

#include <functional>
#include <string>

#include "embedded/keyspace.h"

namespace tenure::server {

// While it lives, each change to the key calls `on_change`, as KeyObserver describes.
class Observation final : embedded::KeyObserver {
 public:
  Observation(embedded::Keyspace& keyspace, std::string_view key, std::function<void()> on_change)
      : key_(key),
        shard_(keyspace.shard(embedded::Keyspace::shard_of(embedded::Name(key)))),
        on_change_(std::move(on_change)) {
    const std::lock_guard lock(shard_.mutex);
    place_ = shard_.observers.emplace(key_, static_cast<KeyObserver*>(this));
  }
  Observation(const Observation&) = delete;
  Observation& operator=(const Observation&) = delete;
  ~Observation() {
    const std::lock_guard lock(shard_.mutex);
    shard_.observers.erase(place_);
  }

 private:
  void key_changed() noexcept override { on_change_(); }

  std::string key_;
  embedded::Shard& shard_;
  std::function<void()> on_change_;
  decltype(embedded::Shard::observers)::iterator place_;
};

}  // namespace tenure::server
