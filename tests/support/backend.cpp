#include "support/backend.h"

#include <tenure/server.h>

#include <algorithm>

#include "support/managed_redis.h"
#include "support/offset_clock.h"
#include "support/owner_process.h"
#include "support/redis_cluster.h"
#include "support/redis_server.h"
#include "support/sentinel_group.h"
#include "support/store_wrapper.h"
#include "support/temp_dir.h"

namespace tenure::test {

class Backend {
 public:
  virtual ~Backend() = default;

  virtual std::string url() const = 0;
  virtual std::shared_ptr<ManualClock> clock() const { return nullptr; }
  virtual void advance(Millis step) = 0;
  virtual std::shared_ptr<Store> open(const std::string& url, const StoreOptions& options) const {
    return Store::open(url, options);
  }
  // Whether the data is still there after the last Store on it is closed.
  virtual bool outlives_its_stores() const { return true; }
};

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
  std::string url() const override { return "memory:test-" + std::to_string(number_); }
  bool outlives_its_stores() const override { return false; }

 private:
  static inline int made = 0;
  int number_ = ++made;
};

class RocksDb : public Embedded {
 public:
  std::string url() const override { return "rocksdb:" + (directory_ / "data").string(); }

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
  std::string url() const override { return owner_.url(); }
  void advance(Millis step) override { owner_.advance(step); }

 private:
  OwnerProcess owner_;
};

// A Server in this process. As on Redis, real time passes as well.
class Served final : public Backend {
 public:
  std::string url() const override { return server_.url(); }
  void advance(Millis step) override { clock_->advance(step); }

 private:
  TempDir directory_;
  std::shared_ptr<OffsetClock> clock_ = std::make_shared<OffsetClock>(directory_ / "clock");
  Server server_{Store::open("memory:?active_expiry=off", {.clock = clock_})};
};

class Redis final : public Backend {
 public:
  Redis() { RedisServer::shared().command({"FLUSHALL"}); }
  std::string url() const override { return RedisServer::shared().url(); }
  void advance(Millis step) override { RedisServer::shared().advance(step); }
};

class BehindSentinels final : public Backend {
 public:
  BehindSentinels() { group_.primary.command({"FLUSHALL"}); }
  std::string url() const override { return group_.url(); }
  void advance(Millis step) override { group_.primary.advance(step); }

 private:
  SentinelGroup& group_ = SentinelGroup::shared();
};

// Its user may touch only the keys that start with "tenure:".
class Tls final : public Backend {
 public:
  Tls() { managed_.server.command({"FLUSHALL"}); }
  std::string url() const override { return managed_.url() + "?" + managed_.trust(); }
  void advance(Millis step) override { managed_.server.advance(step); }

 private:
  ManagedRedis& managed_ = ManagedRedis::shared();
};

class Cluster final : public Backend {
 public:
  Cluster() { RedisCluster::shared().clear(); }
  std::string url() const override { return RedisCluster::shared().url(); }
  void advance(Millis step) override { RedisCluster::shared().advance(step); }
};

struct Kind {
  std::string_view name;
  bool needs_redis;
  std::unique_ptr<Backend> (*make)();
};

template <class T>
std::unique_ptr<Backend> make() {
  return std::make_unique<T>();
}

constexpr auto kinds = std::to_array<Kind>({
    {"memory", false, make<Memory>},
    {"rocksdb", false, make<RocksDb>},
    {"cold", false, make<Cold>},
    {"attached", false, make<Attached>},
    {"served", false, make<Served>},
    {"redis", true, make<Redis>},
    {"sentinel", true, make<BehindSentinels>},
    {"tls", true, make<Tls>},
    {"cluster", true, make<Cluster>},
});

}  // namespace

std::vector<std::string> backend_names() {
  std::vector<std::string> names;
  names.reserve(kinds.size());
  for (const Kind& kind : kinds) names.emplace_back(kind.name);
  return names;
}

BackendTest::BackendTest() = default;

BackendTest::~BackendTest() { store.reset(); }

void BackendTest::SetUp() {
  const Kind& kind = *std::ranges::find(kinds, GetParam(), &Kind::name);
  if (kind.needs_redis) {
    TENURE_REQUIRE_REDIS();
  }
  backend_ = kind.make();
  reopen();
}

std::string BackendTest::url(std::string_view options) const {
  std::string query(options);
  if (query.find("active_expiry=") == std::string::npos) {
    query += query.empty() ? "active_expiry=off" : "&active_expiry=off";
  }
  const std::string base = backend_->url();
  return base + (base.find('?') == std::string::npos ? "?" : "&") + query;
}

StoreOptions BackendTest::store_options() const { return {.clock = clock()}; }

std::shared_ptr<ManualClock> BackendTest::clock() const { return backend_->clock(); }

void BackendTest::advance(Millis step) { backend_->advance(step); }

std::shared_ptr<Store> BackendTest::reopen(std::string_view options) {
  if (backend_->outlives_its_stores()) store.reset();
  store = backend_->open(url(options), store_options());
  return store;
}

std::vector<std::string> BackendTest::all_keys() const { return keys_of(*store); }

}  // namespace tenure::test
