#include <thread>

#include "embedded_test.h"
#include "support/errors.h"
#include "support/process.h"

namespace tenure::test {
namespace {

using namespace std::chrono_literals;

constexpr uint64_t limit = 256 << 10;

std::string text_for(size_t number, size_t size) {
  std::string text = std::to_string(number);
  text.resize(size, static_cast<char>('a' + (number % 26)));
  return text;
}

class MaxMemory : public EmbeddedTest {
 protected:
  MaxMemory() {
    options.max_memory = limit;
    reopen();
  }

  void drop_the_disk() {
    options.directory.clear();
    reopen();
  }

  uint64_t memory() { return store->stats().memory.value_or(0); }

  // Returns how many keys went in before one was refused.
  size_t fill(size_t value_size, Lifetime lifetime) {
    for (size_t count = 0; count < limit; ++count) {
      try {
        store->set("fill" + std::to_string(count), text_for(count, value_size), lifetime);
      } catch (const LimitExceeded&) {
        return count;
      }
    }
    ADD_FAILURE() << "nothing was refused";
    return 0;
  }
};

TEST_F(MaxMemory, WithoutADiskRefusesGrowthAndNothingElse) {
  drop_the_disk();
  const size_t count = fill(1000, 1h);
  EXPECT_GT(count, limit / 1200);
  EXPECT_LT(count, limit / 1000);
  EXPECT_ERROR(store->set("more", text_for(0, 2000)), LimitExceeded, "max_memory");
  EXPECT_EQ(store->stats().keys, count);
  EXPECT_EQ(store->get("fill0"), text_for(0, 1000));

  Batch batch;
  batch.add(Op::set, "note", text_for(0, 2000));
  batch.mark_as_freeing_memory();
  store->run(batch);
  EXPECT_EQ(integer(Op::del, "note", "fill0", "fill1", "fill2"), 4);
  store->set("more", text_for(0, 2000));
}

TEST_F(MaxMemory, ExpiredDataMakesRoomForGrowth) {
  drop_the_disk();
  fill(1000, 1s);
  clock->advance(1s);
  store->set("large", text_for(0, limit / 2));
  EXPECT_LE(memory(), limit);
}

TEST_F(MaxMemory, ExpiredKeysGiveBackAllThatTheyTook) {
  drop_the_disk();
  const size_t count = fill(10, 1s);
  for (int round = 0; round < 3; ++round) {
    clock->advance(1s);
    EXPECT_EQ(store->expire_step(SIZE_MAX).removed, count);
    EXPECT_EQ(memory(), 0U);
    EXPECT_EQ(fill(10, 1s), count);
  }
}

TEST_F(MaxMemory, ExpiredDataGoesBeforeAnyValueIsDropped) {
  for (size_t i = 0; i < 40; ++i) store->set("old" + std::to_string(i), text_for(i, 4000), 1s);
  clock->advance(1s);
  for (size_t i = 0; i < 40; ++i) store->set("new" + std::to_string(i), text_for(i, 4000));
  EXPECT_EQ(store->stats().expired, 40U);
  EXPECT_GT(memory(), 40U * 4000);
}

TEST_F(MaxMemory, KeysAloneAreRefusedOnceTheyFillIt) {
  const size_t count = fill(100, 1h);
  EXPECT_GT(count, limit / 100);
  EXPECT_ERROR(store->set("more", ""), LimitExceeded, "keys alone");
  options.max_memory = limit / 4;
  reopen();
  EXPECT_EQ(store->get("fill7"), text_for(7, 100));
  EXPECT_TRUE(store->erase("fill7"));
}

TEST_F(MaxMemory, EveryTypeGoesColdAndComesBack) {
  const auto members = [](size_t i) { return numbers(i, i % 2 == 0 ? 40 : 300); };
  for (size_t i = 0; i < 100; ++i) {
    const std::string name = std::to_string(i);
    store->set("t" + name, text_for(i, i * 100));
    store->call(Op::rpush, "l" + name, members(i));
    store->call(Op::sadd, "s" + name, members(i));
    store->call(Op::hset, "h" + name, members(i));
    store->call(Op::zadd, "z" + name, members(i));
    ASSERT_LE(memory(), limit);
  }
  for (size_t i = 0; i < 100; ++i) {
    const std::string name = std::to_string(i);
    const std::string next = std::to_string(i + 1);
    EXPECT_EQ(store->get("t" + name), text_for(i, i * 100));
    EXPECT_EQ(store->call(Op::lindex, "l" + name, -1)[0].text(), members(i).back());
    EXPECT_EQ(integer(Op::scard, "s" + name), std::ssize(members(i)));
    EXPECT_EQ(store->call(Op::hget, "h" + name, name)[0].text(), next);
    EXPECT_EQ(integer(Op::zrank, "z" + name, next), 0);
    ASSERT_LE(memory(), limit);
  }
  store->call(Op::del, store->scan("", "*", 10'000).keys);
  expire_all();
  EXPECT_EQ(memory(), 0U);
}

TEST_F(MaxMemory, LargeValuesAreReadOnlyWhenTheyAreUsed) {
  options.max_memory = 0;
  reopen();
  for (const char* key : {"a", "b", "c", "d", "e"}) store->set(key, text_for(1, 100'000));
  reopen();
  store->call(Op::rename, "a", "renamed");
  store->expire("renamed", 1h);
  store->expire("b", 1s);
  store->set("c", "small");
  store->erase("d");
  clock->advance(1s);
  EXPECT_FALSE(store->contains("b"));
  EXPECT_LT(memory(), 1000U);

  Batch batch;
  batch.add(Op::rename, "e", "f");
  batch.add(Op::get, "f");
  EXPECT_EQ(store->run(batch)[1].text(), text_for(1, 100'000));
  EXPECT_EQ(store->get("renamed"), text_for(1, 100'000));
  EXPECT_GT(memory(), 200'000U);
}

TEST_F(MaxMemory, ACollectionCannotOutgrowIt) {
  const std::string megabyte = text_for(0, 1 << 20);
  for (int i = 0; i < 7; ++i) store->call(Op::rpush, "list", megabyte);
  EXPECT_THROW(store->call(Op::rpush, "list", megabyte), LimitExceeded);
  EXPECT_EQ(integer(Op::llen, "list"), 7);

  options.max_memory = 0;
  reopen();
  for (int i = 0; i < 10; ++i) store->call(Op::rpush, "list", megabyte);
  options.max_memory = limit;
  reopen();
  EXPECT_ERROR(store->call(Op::llen, "list"), LimitExceeded, "'list' is too large");
  EXPECT_TRUE(store->erase("list"));
}

TEST_F(MaxMemory, ThreadsLoseNoChangeToValuesThatKeepGoingCold) {
  constexpr size_t keys = 40;
  constexpr size_t steps = 600;
  options.max_memory = 16 << 10;
  reopen();
  std::vector<std::jthread> threads(3);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (size_t i = 0; i < steps; ++i) {
        const std::string key = std::to_string(i % keys);
        Batch batch;
        batch.add(Op::append, key, std::string(100, 'x'));
        batch.add(Op::rpush, "l" + key, std::string(100, 'x'));
        batch.add(Op::rename, "l" + key, "away");
        batch.add(Op::rename, "away", "l" + key);
        store->run(batch);
      }
    });
  }
  threads.clear();
  for (const std::string& key : numbers(0, keys)) {
    EXPECT_EQ(store->get(key), std::string(3 * 100 * steps / keys, 'x'));
    EXPECT_EQ(integer(Op::llen, "l" + key), int64_t{3 * steps / keys});
  }
}

TEST_F(MaxMemory, AForkedChildIsToldThatItCannotReadBack) {
  store->set("key", text_for(0, 4000));
  reopen();
  Process child([&] { return throws<Unavailable>([&] { store->get("key"); }, {}) ? 0 : 1; });
  EXPECT_EQ(child.wait().status, 0);
}

}  // namespace
}  // namespace tenure::test
