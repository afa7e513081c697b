// A writer in another process, killed at random moments.

#include <random>
#include <thread>

#include "objects.h"
#include "support/process.h"
#include "writer.h"

namespace tenure::test {
namespace {

Map state_of(const Namespace& space) {
  Map state;
  for (const std::string& name : space.names())
    state.insert_or_assign(name, space[name].snapshot());
  return state;
}

class Kills : public ObjectTest {
 protected:
  // Kills a writer somewhere in the cycle that follows its first, and returns how many of its
  // writes had returned. The first cycle shows how long one takes on this machine.
  int kill_a_writer(const std::string& space, int table_size) {
    close();
    store.reset();
    Process writer({TENURE_WRITER, url("active_expiry=on"), space, std::to_string(table_size)});
    const auto start = std::chrono::steady_clock::now();
    EXPECT_TRUE(writer.wait_for_output(std::string(writes_in_a_cycle, '.'))) << writer.err();
    const auto cycle = std::chrono::steady_clock::now() - start;
    std::this_thread::sleep_for(cycle * std::uniform_real_distribution(0.0, 0.7)(random_));
    writer.signal(SIGKILL);
    const ProcessResult result = writer.wait();
    EXPECT_EQ(result.status, 128 + SIGKILL) << result.err;
    restart();
    return static_cast<int>(result.out.size());
  }

  void expect_kills_to_lose_nothing(int rounds, int table_size) {
    for (int round = 0; round < rounds && !HasFailure(); ++round) {
      const std::string name = "round-" + std::to_string(round);
      const int returned = kill_a_writer(name, table_size);
      SCOPED_TRACE(name + ", after " + std::to_string(returned) + " writes");
      const Namespace space = domain.get_namespace(name);
      const Map found = state_of(space);
      // The write in flight may have happened too.
      EXPECT_TRUE(found == state_after(returned, table_size) ||
                  found == state_after(returned + 1, table_size));
      EXPECT_TRUE(is_consistent());

      advance(10min);
      reclaim();
      EXPECT_TRUE(state_of(space) == found);
      // Erasing by name leaves alone whatever no name leads to.
      for (const std::string& object : space.names()) space.erase(object);
      reclaim();
      EXPECT_TRUE(only_bookkeeping_is_left());
    }
  }

 private:
  std::mt19937 random_{static_cast<uint32_t>(GTEST_FLAG_GET(random_seed))};
};
TENURE_ON_BACKENDS(Kills, "rocksdb", "redis");

TEST_P(Kills, LoseNoWriteAndTearNoSmallTree) { expect_kills_to_lose_nothing(12, 5); }

TEST_P(Kills, LoseNoWriteAndTearNoTreeThatIsWrittenInPieces) {
  expect_kills_to_lose_nothing(4, 1500);
}

}  // namespace
}  // namespace tenure::test
