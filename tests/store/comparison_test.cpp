// Runs the same random batches on the embedded store and on a real Redis, and compares every reply
// and the keys that were named. TENURE_COMPARISON_SEEDS=N makes a longer run.

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>

#include "store/reply_latitude.h"
#include "support/backend.h"
#include "support/redis_server.h"
#include "support/reply_text.h"

namespace tenure::test {
namespace {

using namespace std::chrono_literals;

std::string show_sorted(const Reply& array, size_t group) {
  std::vector<std::string> items;
  for (const Reply& item : array.items()) items.push_back(show(item));
  return join_sorted(items, group);
}

std::span<const Reply> members_of(const Reply& reply) {
  return reply.kind() == Reply::Kind::text ? std::span(&reply, 1) : reply.items();
}

std::string describe(const BatchView& batch) {
  std::string text;
  const auto add = [&](const Command& command) {
    text.append(info(command.op).name);
    for (const std::string_view arg :
         command.args.first(std::min<size_t>(command.args.size(), 12))) {
      text.append(" '").append(arg.substr(0, 40)).append("'");
    }
    text += "\n";
  };
  for (const Guard& guard : batch.guards) {
    text += "guard " + std::to_string(static_cast<int>(guard.expected.test)) + " '";
    text.append(guard.expected.operand).append("' on ");
    add(guard.read);
  }
  std::ranges::for_each(batch.commands, add);
  return text;
}

class Comparison {
 public:
  Comparison(uint64_t seed, size_t scale, std::string url = "memory:")
      : url_(std::move(url)), generator_(seed, scale, start_) {}

  void step() {
    if (generator_.below(60) == 0) let_expire(generator_.any_key());
    Batch batch;
    const RandomCommand first = generator_.next();
    batch.add(first.op, first.args);
    if (!picks_at_random(first.op) && generator_.below(3) == 0) extend(batch);
    SCOPED_TRACE(describe(batch));

    Replies ours;
    Replies theirs;
    embedded_->execute(batch, ours);
    redis_->execute(batch, theirs);
    ASSERT_EQ(canonical(batch, ours), canonical(batch, theirs));
    if (picks_at_random(first.op)) reconcile(first, ours[0], theirs[0]);
    for (const Command& command : batch.view().commands) {
      if (info(command.op).effect == CommandInfo::Effect::reads) continue;
      for_each_key(command, [&](std::string_view key) {
        EXPECT_EQ(dump(*embedded_, key), dump(*redis_, key)) << "in key " << key;
      });
    }
  }

  void compare_keys() { EXPECT_EQ(keys_of(*embedded_), keys_of(*redis_)); }

  void reopen_and_compare_values() {
    embedded_.reset();
    embedded_ = Store::open(url_, {.clock = clock_});
    compare_keys();
    for (const std::string& key : keys_of(*redis_))
      EXPECT_EQ(dump(*embedded_, key), dump(*redis_, key)) << "in key " << key;
  }

 private:
  // The embedded store keeps the expired key, and must act as if it were gone.
  void let_expire(const std::string& key) {
    embedded_->expire(key, 1ms);
    clock_->advance(1ms);
    redis_->erase(key);
  }

  void extend(Batch& batch) {
    for (size_t more = generator_.below(5); more > 0; --more) {
      const RandomCommand command = generator_.next();
      if (picks_at_random(command.op)) continue;
      if (info(command.op).effect == CommandInfo::Effect::reads && !tells_time(command.op) &&
          !scans(command.op) && generator_.below(2) == 0) {
        constexpr std::array operands{"0", "1", "3", "e", "e1", "", "list", "none"};
        const auto test = static_cast<Expectation::Test>(generator_.below(6));
        batch.guard({test, operands.at(generator_.below(operands.size()))}, command.op,
                    command.args);
      } else {
        batch.add(command.op, command.args);
      }
    }
  }

  void check_picks(const RandomCommand& command, const Reply& ours) {
    const std::span<const Reply> items = members_of(ours);
    const bool with_values = command.args.size() == 3;
    for (size_t i = 0; i < items.size(); i += with_values ? 2 : 1) {
      const Op read = command.op == Op::hrandfield ? Op::hget : Op::zscore;
      const std::string value = outcome(*redis_, read, command.args[0], items[i].text());
      EXPECT_TRUE(with_values ? value == show(items[i + 1]) : value != "nil") << value;
    }
  }

  // Each store chose its own members. They must have been members, and popped ones leave both.
  void reconcile(const RandomCommand& command, const Reply& ours, const Reply& theirs) {
    if (is_one_of(command.op, {Op::hrandfield, Op::zrandmember})) return check_picks(command, ours);
    for (const Reply& member : members_of(ours)) {
      const bool both_chose =
          std::ranges::count(members_of(theirs), member.text(), &Reply::text) != 0;
      const Op check = command.op == Op::spop ? Op::srem : Op::sismember;
      EXPECT_TRUE(both_chose || outcome(*redis_, check, command.args[0], member.text()) == "1");
    }
    if (command.op != Op::spop) return;
    for (const Reply& member : members_of(theirs)) {
      embedded_->call(Op::srem, command.args[0], member.text());
    }
  }

  // The reply without what Redis leaves open: order, chance, and the real time that has passed.
  std::string canonical(Op op, const Reply& reply) const {
    if (reply.kind() == Reply::Kind::error || reply.is_nil()) return show(reply);
    if (picks_at_random(op)) {
      return reply.kind() == Reply::Kind::text ? "a member" : std::to_string(reply.items().size());
    }
    if (tells_time(op) && reply.integer() >= 0)
      return nearest_deadline(op, reply.integer(), start_);
    if (scans(op))
      return show(reply.items()[0]) + show_sorted(reply.items()[1], unordered_group(op));
    if (collates(op) && reply.kind() == Reply::Kind::array) {
      std::string all;
      for (const Reply& item : reply.items())
        all += item.text().starts_with('\0') ? "'' " : show(item) + " ";
      return all;
    }
    if (unordered_group(op) != 0) return show_sorted(reply, unordered_group(op));
    return show(reply);
  }

  std::string canonical(const BatchView& batch, const Replies& replies) const {
    if (const auto guard = replies.failed_guard()) {
      return "guard " + std::to_string(*guard) + " found " +
             canonical(batch.guards[*guard].read.op, replies.found());
    }
    std::string all;
    for (size_t i = 0; i < replies.size(); ++i) {
      all += canonical(batch.commands[i].op, replies[i]) + "; ";
    }
    return all;
  }

  std::string dump(Store& store, std::string_view key) const {
    const std::string type(store.call(Op::type, key)[0].text());
    Batch batch;
    batch.add(Op::pttl, key);
    if (type == "string") batch.add(Op::get, key);
    if (type == "hash") batch.add(Op::hgetall, key);
    if (type == "list") batch.add(Op::lrange, key, 0, -1);
    if (type == "set") batch.add(Op::smembers, key);
    if (type == "zset") batch.add(Op::zrange, key, 0, -1, "WITHSCORES");
    return type + " " + canonical(batch, store.run(batch));
  }

  std::string url_;
  std::shared_ptr<Store> redis_ = Store::open(RedisServer::shared().url());
  TimePoint start_ = redis_->now();
  std::shared_ptr<ManualClock> clock_ = std::make_shared<ManualClock>(start_);
  std::shared_ptr<Store> embedded_ = Store::open(url_, {.clock = clock_});
  CommandGenerator generator_;
};

void compare(size_t scale, int steps) {
  const char* seeds = std::getenv("TENURE_COMPARISON_SEEDS");
  for (int seed = 0; seed < (seeds == nullptr ? 2 : std::stoi(seeds)); ++seed) {
    RedisServer::shared().command({"FLUSHALL"});
    Comparison comparison(seed, scale);
    for (int step = 0; step < steps; ++step) {
      comparison.step();
      ASSERT_FALSE(::testing::Test::HasFailure()) << "seed " << seed << ", step " << step;
    }
    comparison.compare_keys();
  }
}

TEST(EmbeddedAgreesWithRedis, OnSmallCollections) {
  TENURE_REQUIRE_REDIS();
  compare(6, 6000);
}

TEST(EmbeddedAgreesWithRedis, OnCollectionsThatChangeTheirEncoding) {
  TENURE_REQUIRE_REDIS();
  compare(80, 2000);
}

TEST(EmbeddedAgreesWithRedis, OnLargeCollections) {
  TENURE_REQUIRE_REDIS();
  compare(700, 800);
}

TEST(EmbeddedAgreesWithRedis, AfterItsDirectoryIsReopened) {
  TENURE_REQUIRE_REDIS();
  RedisServer::shared().command({"FLUSHALL"});
  const TempDir directory;
  Comparison comparison(7, 700, "rocksdb:" + std::string(directory / "store"));
  for (int step = 1; step <= 1500; ++step) {
    comparison.step();
    if (step % 150 == 0) comparison.reopen_and_compare_values();
    ASSERT_FALSE(HasFailure()) << "step " << step;
  }
}

}  // namespace
}  // namespace tenure::test
