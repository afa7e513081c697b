// Many writers on one tree, with no locks. `tools/dev tsan` runs these under ThreadSanitizer.

#include <algorithm>
#include <atomic>
#include <list>
#include <sstream>
#include <thread>

#include "mixed_work.h"
#include "objects.h"
#include "support/process.h"

namespace tenure::test {
namespace {

class Threads : public ObjectTest {
 protected:
  void create_tree() {
    ns.set("tree", empty_tree());
    ns.set("total", 0);
  }

  void expect_all_work_done_once(int workers, Ids taken) {
    const Dict tree = ns.dict("tree");
    EXPECT_EQ(tree.get("count"), workers * rounds);
    EXPECT_EQ(ns.get("total"), workers * rounds);
    EXPECT_TRUE(tree.list("todo").empty());
    for (const Value& left : tree.list("doing").snapshot()) taken.push_back(id_of_whole(left));
    std::ranges::sort(taken);
    EXPECT_EQ(Array(std::vector<Value>(taken.begin(), taken.end())), numbers(workers * rounds));
    EXPECT_TRUE(is_consistent());
    ns.erase("tree");
    ns.erase("total");
    reclaim();
    EXPECT_TRUE(only_bookkeeping_is_left());
  }

  // Runs `work` while three threads change "queue" without pause. Their bound is far past what
  // `work` needs, so reaching it means that `work` was starved.
  void beside_churn(const std::function<void(const List&)>& work) {
    constexpr int most_rounds = 20'000;
    const List queue = ns.list("queue");
    std::atomic<int> started = 0;
    std::atomic<bool> finished = false;
    in_parallel(4, [&](int number) {
      if (number == 0) {
        EXPECT_TRUE(eventually([&] { return started == 3; }));
        EXPECT_NO_THROW(work(queue));
        finished = true;
        return;
      }
      for (int round = 0; round < most_rounds && !finished; ++round) {
        queue.push_back(job(round));
        id_of_whole(queue.pop_front().value());
        if (round == 0) ++started;
      }
      EXPECT_TRUE(finished);
    });
    EXPECT_TRUE(is_consistent());
  }

  void fill_queue(int size) {
    Array jobs;
    for (int id = 0; id < size; ++id) jobs.push_back(job(id));
    ns.set("queue", jobs);
  }
};
TENURE_ON_EVERY_BACKEND(Threads);

TEST_P(Threads, EightDoMixedWorkOnOneTreeBesideGc) {
  create_tree();
  std::array<Ids, 8> taken;
  {
    const Domain collecting = Domain::open(store, "shop", {.gc_interval = 5ms});
    const Namespace shared = collecting.get_namespace("main");
    in_parallel(8, [&](int worker) { taken.at(worker) = do_mixed_work(shared, worker); });
  }
  Ids all;
  for (const Ids& ids : taken) all.insert(all.end(), ids.begin(), ids.end());
  expect_all_work_done_once(8, all);
}

TEST_P(Threads, ASnapshotFinishesBesideCeaselessPushesAndPops) {
  fill_queue(100);
  beside_churn([](const List& queue) {
    for (int i = 0; i < 3; ++i) {
      const Array jobs = queue.snapshot();
      EXPECT_GE(jobs.size(), 100U);
      EXPECT_LE(jobs.size(), 103U);
      for (const Value& each : jobs) id_of_whole(each);
    }
  });
}

TEST_P(Threads, ASortFinishesBesideCeaselessPushesAndPops) {
  fill_queue(100);
  beside_churn([](const List& queue) {
    queue.sort([](const Value& a, const Value& b) { return id_of_whole(a) > id_of_whole(b); });
  });
  EXPECT_EQ(ns.list("queue").size(), 100U);
}

TEST_P(Threads, OfTwoReferencesThatWouldCloseACycleOneIsRefused) {
  for (int round = 0; round < 20; ++round) {
    ns.set_many({{"0", Array{}}, {"1", Array{}}});
    const std::array lists{ns.list("0"), ns.list("1")};
    std::atomic<int> refused = 0;
    in_parallel(2, [&](int own) {
      try {
        lists.at(own).push_back(lists.at(1 - own));
      } catch (const CyclicReference&) {
        ++refused;
      }
    });
    ASSERT_EQ(refused, 1);
    ASSERT_TRUE(is_consistent());
    ns.clear();
  }
}

TEST_P(Threads, ASlowUpdateFinishesBesideSteadyIncrements) {
  constexpr int most_increments = 20'000;
  ns.set("count", 0);
  std::atomic<bool> finished = false;
  int increments = 0;
  in_parallel(2, [&](int number) {
    if (number == 0) {
      ns.update("count", [](const std::optional<Value>& old) {
        std::this_thread::sleep_for(30ms);
        return old->as<int>() + 1'000'000;
      });
      finished = true;
      return;
    }
    for (; increments < most_increments && !finished; ++increments) {
      ns.increment("count");
      std::this_thread::sleep_for(1ms);
    }
  });
  EXPECT_LT(increments, most_increments);
  EXPECT_EQ(ns.get("count"), 1'000'000 + increments);
}

TEST_P(Threads, ASlowUpdateOfALeasedContainerOutlastsItsRenewals) {
  // It is renewed in real time, at least once during each call of the function.
  const Lease lease = ns.grant_lease(1500ms);
  ns.set("worker", Array{1}, lease);
  int calls = 0;
  ns.update("worker", [&](const std::optional<Value>&) -> Value {
    if (++calls > 3) throw std::runtime_error("the update keeps losing");
    std::this_thread::sleep_for(700ms);
    return Array{2};
  });
  EXPECT_EQ(ns.list("worker").snapshot(), Array{2});
}

class Processes : public Threads {};
TENURE_ON_BACKENDS(Processes, "redis");

TEST_P(Processes, FourDoMixedWorkOnOneTreeBesideGc) {
  create_tree();
  std::list<Process> workers;
  for (int worker = 0; worker < 4; ++worker) {
    workers.emplace_back(Names{TENURE_MIXED_WORKER, url(), std::to_string(worker)});
  }
  Ids taken;
  for (Process& worker : workers) {
    const ProcessResult result = worker.wait();
    ASSERT_EQ(result.status, 0) << result.err;
    std::istringstream lines(result.out);
    for (int id = 0; lines >> id;) taken.push_back(id);
  }
  expect_all_work_done_once(4, taken);
}

}  // namespace
}  // namespace tenure::test
