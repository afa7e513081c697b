#include "support/backend_kinds.h"

#include <tenure/server.h>
#include <tenure/store_wrapper.h>
#include <tenure/testing.h>

#include <algorithm>

#include "support/backend.h"
#include "support/managed_redis.h"
#include "support/offset_clock.h"
#include "support/owner_process.h"
#include "support/redis_cluster.h"
#include "support/redis_server.h"
#include "support/sentinel_group.h"
#include "support/temp_dir.h"

namespace tenure::test {
namespace {

class Embedded : public Backend {
 public:
  std::shared_ptr<ManualClock> clock() const override { return clock_; }
  void advance(Millis step) override { clock_->advance(step); }

 private:
  std::shared_ptr<ManualClock> clock_ = std::make_shared<ManualClock>();
};

class Memory final : public Embedded {
 public:
  std::string base_url() const override { return "memory:test-" + std::to_string(number_); }
  bool outlives_its_stores() const override { return false; }

 private:
  static inline int made = 0;
  int number_ = ++made;
};

class RocksDb : public Embedded {
 public:
  std::string base_url() const override { return "rocksdb:" + (directory_ / "data").string(); }

 private:
  TempDir directory_;
};

// A directory whose values go cold at once. Its keys alone pass the limit, so every batch is marked
// as one that may.
class Cold final : public RocksDb {
 public:
  std::shared_ptr<Store> open(const std::string& url, const StoreOptions& options) const override {
    return std::make_shared<NeverRefused>(Store::open(url + "&max_memory=1", options));
  }

 private:
  struct NeverRefused final : StoreWrapper {
    using StoreWrapper::StoreWrapper;
    void execute(const BatchView& batch, Replies& replies) override {
      StoreWrapper::execute({batch.guards, batch.commands, true}, replies);
    }
  };
};

class Attached final : public Backend {
 public:
  std::string base_url() const override { return owner_.url(); }
  void advance(Millis step) override { owner_.advance(step); }

 private:
  OwnerProcess owner_;
};

// A Server in this process. As on Redis, real time passes as well.
class Served final : public Backend {
 public:
  std::string base_url() const override { return server_.url(); }
  void advance(Millis step) override { clock_->advance(step); }

 private:
  TempDir directory_;
  std::shared_ptr<OffsetClock> clock_ = std::make_shared<OffsetClock>(directory_ / "clock");
  Server server_{Store::open("memory:?active_expiry=off", {.clock = clock_})};
};

class Redis final : public Backend {
 public:
  Redis() { RedisServer::shared().command({"FLUSHALL"}); }
  std::string base_url() const override { return RedisServer::shared().url(); }
  void advance(Millis step) override { RedisServer::shared().advance(step); }
};

// A sandbox on Redis, far ahead of its server, so that every time has to be translated.
class Sandboxed final : public Backend {
 public:
  Sandboxed() {
    box_.domain().destroy();
    box_.advance(std::chrono::hours(1000) + Millis(1));
  }
  std::string base_url() const override { return box_.url(); }
  void advance(Millis step) override { box_.advance(step); }

 private:
  Sandbox box_{TestBackend::redis};
};

class BehindSentinels final : public Backend {
 public:
  BehindSentinels() { group_.primary.command({"FLUSHALL"}); }
  std::string base_url() const override { return group_.url(); }
  void advance(Millis step) override { group_.primary.advance(step); }

 private:
  SentinelGroup& group_ = SentinelGroup::shared();
};

// Its user may touch only the keys that start with "tenure:".
class Tls final : public Backend {
 public:
  Tls() { managed_.server.command({"FLUSHALL"}); }
  std::string base_url() const override { return managed_.url() + "?" + managed_.trust(); }
  void advance(Millis step) override { managed_.server.advance(step); }

 private:
  ManagedRedis& managed_ = ManagedRedis::shared();
};

class Cluster final : public Backend {
 public:
  Cluster() { RedisCluster::shared().clear(); }
  std::string base_url() const override { return RedisCluster::shared().url(); }
  void advance(Millis step) override { RedisCluster::shared().advance(step); }
};

struct Kind {
  std::string_view name;
  bool needs_redis;
  std::unique_ptr<Backend> (*make)();
};

template <class T>
std::unique_ptr<Backend> make_one() {
  return std::make_unique<T>();
}

constexpr auto kinds = std::to_array<Kind>({
    {"memory", false, make_one<Memory>},
    {"rocksdb", false, make_one<RocksDb>},
    {"cold", false, make_one<Cold>},
    {"attached", false, make_one<Attached>},
    {"served", false, make_one<Served>},
    {"redis", true, make_one<Redis>},
    {"sandbox", true, make_one<Sandboxed>},
    {"sentinel", true, make_one<BehindSentinels>},
    {"tls", true, make_one<Tls>},
    {"cluster", true, make_one<Cluster>},
});

}  // namespace

std::vector<std::string> backend_names() {
  std::vector<std::string> names;
  names.reserve(kinds.size());
  for (const Kind& kind : kinds) names.emplace_back(kind.name);
  return names;
}

std::unique_ptr<Backend> Backend::make(std::string_view name) {
  const Kind& kind = *std::ranges::find(kinds, name, &Kind::name);
  return kind.needs_redis && !RedisServer::installed() ? nullptr : kind.make();
}

std::string Backend::url(std::string_view options) const {
  std::string query(options);
  if (query.find("active_expiry=") == std::string::npos) {
    query += query.empty() ? "active_expiry=off" : "&active_expiry=off";
  }
  const std::string base = base_url();
  return base + (base.find('?') == std::string::npos ? "?" : "&") + query;
}

std::shared_ptr<Store> Backend::reopen(std::shared_ptr<Store> old, std::string_view options) const {
  if (outlives_its_stores()) old.reset();
  return open(url(options), {.clock = clock()});
}

}  // namespace tenure::test
