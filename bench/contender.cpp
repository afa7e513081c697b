#include "contender.h"

#include <stdexcept>

#include "redis_peer.h"
#include "workload.h"

namespace tenure::bench {
namespace {

class Embedded final : public Contender {
 public:
  explicit Embedded(std::shared_ptr<Store> store) : store_(std::move(store)) {}

  void run(std::span<const Command> commands) override {
    for (const Command& command : commands) store_->run({{}, {&command, 1}});
  }

  void read(std::string_view key) override {
    if (!store_->get(key)) throw std::runtime_error("a key was not found");
  }

  size_t keys_held() override { return store_->stats().keys; }

  void note_what_lasts() override { lasting_ = store_->stats(); }

  // One stats() is not of one instant: it may see the memory before an unlink, and the keys after.
  bool has_freed_the_rest() override {
    return store_->stats().keys == lasting_.keys && store_->stats().memory == lasting_.memory;
  }

 private:
  std::shared_ptr<Store> store_;
  StoreStats lasting_;
};

class Client final : public Contender {
 public:
  explicit Client(int port) : writer_(port), reader_(port) {}

  void run(std::span<const Command> commands) override {
    for (const Command& command : commands) writer_.queue(info(command.op).name, command.args);
    for (size_t i = 0; i < commands.size(); ++i) writer_.receive();
  }

  void read(std::string_view key) override {
    if (reader_.call({"GET", key})->type != REDIS_REPLY_STRING) {
      throw std::runtime_error("a key was not found");
    }
  }

  size_t keys_held() override { return reader_.call({"DBSIZE"})->integer; }

  void note_what_lasts() override { lasting_keys_ = keys_held(); }

  bool has_freed_the_rest() override {
    return keys_held() == lasting_keys_ &&
           std::string_view(reader_.call({"INFO", "memory"})->str)
                   .find("lazyfree_pending_objects:0") != std::string_view::npos;
  }

 private:
  RedisPeer writer_;
  RedisPeer reader_;
  size_t lasting_keys_ = 0;
};

}  // namespace

std::unique_ptr<Contender> Contender::embedded(std::shared_ptr<Store> store) {
  return std::make_unique<Embedded>(std::move(store));
}

std::unique_ptr<Contender> Contender::client_of(const LaunchedServer& server) {
  return std::make_unique<Client>(std::stoi(server.port()));
}

void Contender::run_each(size_t first, size_t count,
                         const std::function<void(Batch&, size_t)>& add) {
  // Short enough that a server's other clients wait only about 0.1 ms for one.
  constexpr size_t pipeline = 100;
  Batch batch;
  for (size_t done = 0; done < count; batch.clear()) {
    for (const size_t end = std::min(count, done + pipeline); done < end; ++done) {
      add(batch, first + done);
    }
    run(batch.view().commands);
  }
}

void Contender::fill(size_t first, size_t count, TimePoint deadline) {
  const std::string value(Workload::value_size, 'v');
  run_each(first, count, [&](Batch& batch, size_t number) {
    batch.add(Op::set, Workload::key(number), value, "PXAT", deadline.time_since_epoch().count());
  });
}

TimePoint from_now(Millis span) {
  return std::chrono::floor<Millis>(std::chrono::system_clock::now()) + span;
}

}  // namespace tenure::bench
