#include <algorithm>
#include <map>
#include <random>

#include "embedded/rocksdb/disk.h"
#include "embedded_test.h"
#include "support/backend.h"

namespace tenure::test {
namespace {

using namespace std::chrono_literals;
using Texts = std::vector<std::string>;

Texts texts_of(const Reply& array) {
  Texts texts;
  for (const Reply& item : array.items()) texts.emplace_back(item.text());
  return texts;
}

Texts value_of(Store& store, const std::string& key, std::string_view type) {
  if (type == "string") return {*store.get(key)};
  if (type == "list") return texts_of(store.call(Op::lrange, key, 0, -1)[0]);
  if (type == "zset") return texts_of(store.call(Op::zrange, key, 0, -1, "WITHSCORES")[0]);
  Texts names = texts_of(store.call(type == "set" ? Op::smembers : Op::hkeys, key)[0]);
  std::ranges::sort(names);
  if (type == "hash") {
    for (std::string& name : names) name += store.call(Op::hget, key, name)[0].text();
  }
  return names;
}

std::map<std::string, Texts> contents(Store& store) {
  std::map<std::string, Texts> all;
  for (const std::string& key : keys_of(store)) {
    const std::string type(store.call(Op::type, key)[0].text());
    all[key] = value_of(store, key, type);
    all[key].push_back(type + std::to_string(store.call(Op::pexpiretime, key)[0].integer()));
  }
  return all;
}

// Writes of every kind, with sizes on both sides of each change of encoding.
class RandomWrites {
 public:
  void add_to(Batch& batch) {
    switch (below(6)) {
      case 0:
        return add_string_write(batch);
      case 1:
        return add_list_write(batch);
      case 2:
        return add_hash_or_set_write(batch);
      case 3:
        return add_sorted_set_write(batch);
      default:
        if (below(8) == 0) add_key_write(batch);
    }
  }

  size_t below(size_t bound) { return random_() % bound; }

 private:
  std::string key(char type) { return type + std::to_string(below(4)); }

  std::string text() {
    constexpr std::array<size_t, 8> lengths{0, 1, 126, 127, 128, 400, 1100, 2100};
    if (below(30) == 0) return std::string(lengths[below(lengths.size())], 'x');
    return std::to_string(below(below(2) == 0 ? 8 : 2000));
  }

  Texts texts(size_t group = 1) {
    Texts many(group * (1 + below(below(20) == 0 ? 600 : 3)));
    std::ranges::generate(many, [&] { return text(); });
    return many;
  }

  void add_key_write(Batch& batch) {
    const char type = "tlhsz"[below(5)];
    const size_t choice = below(6);
    if (choice == 0) batch.add(Op::del, key(type));
    if (choice == 1) batch.add(Op::rename, key(type), key(type));
    if (choice == 2) batch.add(Op::rename, key(type), "any");
    if (choice == 3) batch.add(Op::persist, key(type));
    if (choice >= 4) batch.add(Op::pexpire, key(type), below(100));
  }

  void add_string_write(Batch& batch) {
    batch.add(below(8) == 0 ? Op::set : Op::append, key('t'), text());
  }

  void add_list_write(Batch& batch) {
    const size_t choice = below(7);
    if (choice == 0) batch.add(below(2) == 0 ? Op::lpush : Op::rpush, key('l'), texts());
    if (choice == 1) batch.add(below(2) == 0 ? Op::lpop : Op::rpop, key('l'), below(5));
    if (choice == 2) batch.add(Op::linsert, key('l'), "BEFORE", text(), text());
    if (choice == 3) batch.add(Op::lrem, key('l'), static_cast<int>(below(5)) - 2, text());
    if (choice == 4) batch.add(Op::lmove, key('l'), key('l'), "LEFT", "RIGHT");
    if (choice == 5) batch.add(Op::ltrim, key('l'), below(2), below(1000));
    if (choice == 6) batch.add(Op::lset, key('l'), below(3), text());
  }

  void add_hash_or_set_write(Batch& batch) {
    const size_t choice = below(7);
    if (choice == 0) batch.add(Op::hset, key('h'), texts(2));
    if (choice == 1) batch.add(Op::hdel, key('h'), texts());
    if (choice == 2) batch.add(Op::sadd, key('s'), texts());
    if (choice == 3) batch.add(Op::srem, key('s'), texts());
    if (choice == 4) batch.add(Op::smove, key('s'), key('s'), text());
    if (choice == 5) batch.add(Op::sunionstore, key('s'), key('s'), key('s'));
    if (choice == 6) batch.add(Op::sdiffstore, key('s'), key('s'), key('s'));
  }

  void add_sorted_set_write(Batch& batch) {
    const size_t choice = below(5);
    if (choice == 0) batch.add(Op::zrem, key('z'), texts());
    if (choice == 1) batch.add(Op::zpopmin, key('z'), below(4));
    if (choice == 2) batch.add(Op::zremrangebyscore, key('z'), below(50), below(50));
    if (choice < 3) return;
    const std::string name = key('z');
    for (const std::string& member : texts()) batch.add(Op::zincrby, name, below(50), member);
  }

  std::mt19937_64 random_{7};
};

using Reopening = EmbeddedTest;

// The parameter is max_memory.
class ReopeningWithLimit : public EmbeddedTest, public ::testing::WithParamInterface<uint64_t> {};

INSTANTIATE_TEST_SUITE_P(Limits, ReopeningWithLimit, ::testing::Values(0, 4096));

TEST_P(ReopeningWithLimit, GivesBackWhatAStoreThatStayedOpenHolds) {
  options.max_memory = GetParam();
  reopen();
  embedded::Options in_memory;
  in_memory.settings.clock = clock;
  const auto witness = embedded::open(in_memory);
  RandomWrites writes;
  for (int round = 0; round < 20; ++round) {
    for (int step = 0; step < 400; ++step) {
      Batch batch;
      for (size_t i = writes.below(8); i > 0; --i) writes.add_to(batch);
      Replies replies;
      store->execute(batch, replies);
      witness->execute(batch, replies);
      clock->advance(Millis(writes.below(2)));
      if (step % 50 == 0) store->expire_step(2);
    }
    reopen();
    ASSERT_EQ(contents(*store), contents(*witness)) << "round " << round;
  }

  store->call(Op::del, keys_of(*store));
  store.reset();
  embedded::Disk(options).scan({}, {}, [](std::string_view key, std::string_view /*row*/) {
    ADD_FAILURE() << "a row is left: " << ::testing::PrintToString(key);
  });
}

TEST_F(Reopening, KeepsTheOrderOfInsertionsAtOnePlace) {
  Texts expected = numbers(0, 400);
  store->call(Op::rpush, "list", expected);
  for (const char* pivot : {"1", "200", "399"}) {
    for (const std::string& text : numbers(1000, 500)) {
      store->call(Op::linsert, "list", "BEFORE", pivot, text);
      expected.insert(std::ranges::find(expected, pivot), text);
    }
  }
  reopen();
  EXPECT_EQ(value_of(*store, "list", "list"), expected);
}

TEST_F(Reopening, RefusesRowsThatItDidNotWrite) {
  using namespace std::string_literals;
  const std::string id(16, 'i');
  const std::vector<std::pair<std::string, std::string>> rows{
      {"hk", ""},
      {"hk", "\x07"},
      {"hk", "\x11..."},
      {"hk", "\x02\x01."},
      {"hk", "\x03\x7F."},
      {"hk", "\x03\x80"},
      {"hk", "\x03"},
      {"hk", "\x05\x00\x00"s},
      {"hk", "\x01" + std::string(5000, '.')},
      {"hk", "\x23..."},
      {"hk", "\x23" + id},
      {"l", ""},
      {"x", ""}};
  store.reset();
  for (const auto& [key, row] : rows) {
    {
      embedded::Disk disk(options);
      embedded::JournalRecord record;
      record.erase_range("a", "z");
      record.put(key, row);
      disk.reserve(record.bytes().size());
      disk.confirm(disk.append(record));
    }
    EXPECT_THROW((reopen(), contents(*store)), Corruption) << key << ::testing::PrintToString(row);
    store.reset();
  }
}

}  // namespace
}  // namespace tenure::test
