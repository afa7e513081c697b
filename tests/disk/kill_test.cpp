#include <gtest/gtest.h>
#include <tenure/store.h>

#include <algorithm>
#include <random>
#include <thread>

#include "steps.h"
#include "support/process.h"
#include "support/temp_dir.h"

namespace tenure::test {
namespace {

// The last step whose whole line was printed, or zero.
int64_t last_returned(std::string output) {
  output.resize(output.rfind('\n') + 1);
  const size_t space = output.rfind(' ');
  return space == std::string::npos ? 0 : std::stoll(output.substr(space));
}

void expect_exactly_the_steps_up_to(int64_t last, Store& store) {
  ASSERT_EQ(store.get("ended").value_or("0"), std::to_string(last));
  for (int64_t step = std::max<int64_t>(1, last - steps::slots + 1); step <= last; ++step) {
    ASSERT_TRUE(store.get(steps::slot(step)) == steps::value(step)) << step;
    ASSERT_EQ(store.call(Op::hget, "hash", steps::slot(step))[0].text(), std::to_string(step));
  }
  const int64_t first = std::max<int64_t>(1, last - (last % steps::list_period));
  ASSERT_EQ(store.call(Op::llen, "list")[0].integer(), last - first + 1);
  for (int64_t step = first; step <= last; ++step) {
    ASSERT_EQ(store.call(Op::lindex, "list", step - first)[0].text(), std::to_string(step));
  }
}

// Every third kill is timed from the start of the open, so that it may land in a recovery.
void kill_at_a_random_moment(Process& writer, std::mt19937& random) {
  const bool early = random() % 3 == 0;
  ASSERT_TRUE(writer.wait_for_output(early ? "opening" : "step")) << writer.err();
  std::this_thread::sleep_for(std::chrono::microseconds(random() % (early ? 15'000 : 120'000)));
  writer.signal(SIGKILL);
}

class KilledWriter : public testing::TestWithParam<const char*> {};

TEST_P(KilledWriter, LosesNoWriteThatReturnedAndNoPartOfABatch) {
  const TempDir directory;
  const std::string url = "rocksdb:" + directory.path().string();
  std::mt19937 random(7);
  int64_t known = 0;
  for (int round = 0; round < 30; ++round) {
    SCOPED_TRACE(round);
    Process writer({TENURE_WRITER, url + GetParam()});
    ASSERT_NO_FATAL_FAILURE(kill_at_a_random_moment(writer, random));
    const ProcessResult result = writer.wait();
    ASSERT_TRUE(result.status == 128 + SIGKILL || result.status == 0) << result.err;
    known = std::max(known, last_returned(result.out));

    // A read-only check leaves the recovery to the next writer.
    const auto store = Store::open(known > 0 && round % 4 != 0 ? url + "?read_only=true" : url);
    const int64_t last = std::stoll(store->get("begun").value_or("0"));
    ASSERT_GE(last, known);
    ASSERT_LE(last, known + 1);
    ASSERT_NO_FATAL_FAILURE(expect_exactly_the_steps_up_to(last, *store));
    known = last;
  }
  EXPECT_GT(known, 0);
}

INSTANTIATE_TEST_SUITE_P(BothSyncModes, KilledWriter, testing::Values("", "?sync=always"));

}  // namespace
}  // namespace tenure::test
