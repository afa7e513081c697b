#include <thread>

#include "objects.h"

namespace tenure::test {
namespace {

class Lists : public ObjectTest {
 protected:
  List make(std::string_view text, std::string_view name = "queue") {
    ns.set(name, json(text));
    return ns.list(name);
  }
};
TENURE_ON_EVERY_BACKEND(Lists);

TEST_P(Lists, GetAndSetCountFromEitherEnd) {
  const List list = make("[10, 20, 30]");
  EXPECT_EQ(list.get(0), 10);
  EXPECT_EQ(list.get(-1), 30);
  EXPECT_EQ(list.find(-3), 10);
  list.set(1, "b");
  list.set(-1, Map{{"k", 1}});
  list[0] = list[2]["k"];
  EXPECT_EQ(list.snapshot(), json(R"([1, "b", {"k": 1}])"));
}

TEST_P(Lists, AnIndexOutsideIsNotFoundAndChangesNothing) {
  const List list = make("[10, 20, 30]");
  const Names before = all_keys();
  for (const int64_t index : {int64_t{3}, int64_t{-4}, INT64_MAX, INT64_MIN}) {
    SCOPED_TRACE(index);
    EXPECT_FALSE(list.find(index));
    EXPECT_ERROR(list.get(index), NotFound, "queue");
    EXPECT_ERROR(list.set(index, 1), NotFound);
    EXPECT_ERROR(list.set(index, rows(1)), NotFound);
    EXPECT_ERROR(list.erase(index), NotFound);
    EXPECT_ERROR(list.swap(0, index), NotFound);
    EXPECT_ERROR(list.insert(index == 3 ? 4 : index, 1), NotFound);
  }
  EXPECT_EQ(list.snapshot(), json("[10, 20, 30]"));
  EXPECT_EQ(all_keys(), before);
}

TEST_P(Lists, NestedContainersComeBackLive) {
  const List list = make("[[1], {}, 5]");
  list.push_back(ValueSet{});
  list.list(0).push_back(2);
  list.dict(1).set("k", 1);
  list.set_of(-1).insert(1);
  list.shallow_copy()[0].as<List>().push_back(3);
  list.slice(0, 1)[0].as<List>().push_back(4);
  EXPECT_EQ(list.snapshot(), (Array{Array{1, 2, 3, 4}, Map{{"k", 1}}, 5, ValueSet{1}}));
  EXPECT_ERROR(list.dict(0), TypeError);
  EXPECT_ERROR(list.list(2), TypeError);
  EXPECT_ERROR(list.set_of(1), TypeError);
}

TEST_P(Lists, SlicesAreHalfOpenAndClamped) {
  const List list = make("[0, 1, 2, 3]");
  EXPECT_EQ(list.slice(1, 3), json("[1, 2]"));
  EXPECT_EQ(list.slice(-2), json("[2, 3]"));
  EXPECT_EQ(list.slice(0, -1), json("[0, 1, 2]"));
  EXPECT_EQ(list.slice(INT64_MIN, INT64_MAX), numbers(4));
  for (const auto& [start, stop] : std::initializer_list<std::pair<int64_t, int64_t>>{
           {0, 0}, {2, 2}, {3, 1}, {4, 9}, {0, -4}, {0, -9}, {-9, -8}, {0, INT64_MIN}}) {
    EXPECT_EQ(list.slice(start, stop), Array{}) << start << ", " << stop;
  }
}

TEST_P(Lists, PushAndPopWorkAtBothEnds) {
  const List list = make("[]");
  EXPECT_TRUE(list.empty());
  EXPECT_EQ(list.push_back(2), 1U);
  EXPECT_EQ(list.push_front(rows(1)), 2U);
  EXPECT_EQ(list.extend({3, rows(2)}), 4U);
  EXPECT_EQ(list.extend({}), 4U);
  EXPECT_EQ(list.pop_front(), Value(rows(1)));
  EXPECT_EQ(list.pop_back(), Value(rows(2)));
  EXPECT_EQ(list.pop_back(), 3);
  EXPECT_EQ(list.pop_front(), 2);
  EXPECT_FALSE(list.pop_front());
  EXPECT_FALSE(list.pop_back());
  EXPECT_EQ(ns.list("queue").size(), 0U);
  EXPECT_TRUE(is_consistent());
}

TEST_P(Lists, InsertAndEraseGoByPositionAmongEqualElements) {
  const List list = make("[]");
  list.insert(0, 7);
  list.insert(1, 7);
  list.insert(0, 7);
  list.insert(2, "a");
  list.insert(-1, Map{});
  EXPECT_EQ(list.snapshot(), json(R"([7, 7, "a", {}, 7])"));
  list.erase(-1);
  list.erase(1);
  EXPECT_EQ(list.snapshot(), json(R"([7, "a", {}])"));
  list.erase(2);
  list.erase(0);
  EXPECT_EQ(list.snapshot(), json(R"(["a"])"));
}

TEST_P(Lists, SearchesMatchPlainValuesByContentAndLiveOnesByIdentity) {
  const List list = make(R"([1, {"k": [1]}, 1.0, {"k": [1]}, 1, []])");
  const Value plain = json(R"({"k": [1]})");
  EXPECT_EQ(list.count(1), 2U);
  EXPECT_EQ(list.count(plain), 2U);
  EXPECT_EQ(list.count(list.get(3)), 1U);
  EXPECT_EQ(list.index_of(plain), 1U);
  EXPECT_EQ(list.index_of(list.get(3)), 3U);
  EXPECT_TRUE(list.contains(Array{}));
  EXPECT_FALSE(list.contains(Map{}));
  EXPECT_FALSE(list.contains(true));
  EXPECT_FALSE(list.remove(json(R"({"k": [2]})")));
  EXPECT_FALSE(list.remove(2));
  EXPECT_TRUE(list.remove(plain));
  EXPECT_TRUE(list.remove(1));
  EXPECT_EQ(list.snapshot(), json(R"([1.0, {"k": [1]}, 1, []])"));
  EXPECT_TRUE(is_consistent());
}

TEST_P(Lists, ReorderingKeepsTheIdentityOfNestedContainers) {
  const List list = make("[[3], [1], [2]]");
  const List three = list.list(0);
  list.swap(0, -2);
  list.swap(1, 1);
  EXPECT_EQ(list.snapshot(), json("[[1], [3], [2]]"));
  list.reverse();
  EXPECT_EQ(list.snapshot(), json("[[2], [3], [1]]"));
  list.sort();
  three.push_back(4);
  EXPECT_EQ(list.snapshot(), json("[[1], [2], [3, 4]]"));
  EXPECT_TRUE(is_consistent());
}

TEST_P(Lists, SortIsNumericAndStable) {
  const List list = make("[10, 9, -1, 2.5]");
  list.sort();
  EXPECT_EQ(list.snapshot(), json("[-1, 2.5, 9, 10]"));
  make(R"([[2, "b"], [1, "z"], [2, "a"], [1, "y"]])");
  list.sort([](const Value& a, const Value& b) { return a.as<Array>()[0] < b.as<Array>()[0]; });
  EXPECT_EQ(list.snapshot(), json(R"([[1, "z"], [1, "y"], [2, "b"], [2, "a"]])"));
}

TEST_P(Lists, SortKeepsAnElementPushedMeanwhile) {
  const List list = make("[3, 1]");
  bool pushed = false;
  list.sort([&](const Value& left, const Value& right) {
    if (!std::exchange(pushed, true)) list.push_back(2);
    return left < right;
  });
  EXPECT_EQ(list.snapshot(), json("[1, 2, 3]"));
}

TEST_P(Lists, MoveToTakesFromEitherEndAndCanRotate) {
  const List from = make("[1, 2, 3]");
  const List to = make("[]", "done");
  EXPECT_FALSE(to.move_to(from));
  EXPECT_EQ(from.move_to(from), 1);
  EXPECT_EQ(from.move_to(to), 2);
  EXPECT_EQ(from.move_to(to, List::End::back, List::End::front), 1);
  EXPECT_EQ(from.snapshot(), json("[3]"));
  EXPECT_EQ(to.snapshot(), json("[1, 2]"));
}

TEST_P(Lists, AMovedContainerTakesItsNewTreesLifetime) {
  const List from = make(R"([{"job": [1]}])");
  const List to = make("[]", "done");
  from.expire_in(10min);
  from.move_to(to).value().as<Dict>().list("job").push_back(2);
  advance(11min);
  reclaim();
  EXPECT_EQ(to.snapshot(), json(R"([{"job": [1, 2]}])"));
  EXPECT_TRUE(is_consistent());
}

TEST_P(Lists, MoveToLosesNothingWhenTheTargetCannotTakeIt) {
  const List from = make("[1]");
  const List gone = make("[]", "done");
  ns.erase("done");
  EXPECT_ERROR(from.move_to(gone), ObjectGone, "done");
  const Namespace other = domain.ensure_namespace("other");
  other.set("done", Array{});
  EXPECT_ERROR(from.move_to(other.list("done")), InvalidArgument);
  EXPECT_EQ(from.snapshot(), json("[1]"));
}

TEST_P(Lists, WaitsEndAtTheirTimeoutOrOnRequest) {
  const List list = make("[]");
  EXPECT_FALSE(list.wait_pop_front(0ms));
  EXPECT_FALSE(list.wait_pop_back(10ms));
  EXPECT_FALSE(list.wait_move_to(list, 10ms));
  const std::jthread waiter(
      [&](const std::stop_token& stop) { EXPECT_FALSE(list.wait_pop_front(Millis::max(), stop)); });
  std::this_thread::sleep_for(10ms);
}

TEST_P(Lists, WaitsReturnWhatIsPushedLater) {
  const List list = make("[]");
  const List done = make("[]", "done");
  const std::jthread producer([&] {
    for (const Value& job : Array{1, 2, rows(1)}) {
      std::this_thread::sleep_for(10ms);
      list.push_back(job);
    }
  });
  EXPECT_EQ(list.wait_pop_front(1min), 1);
  EXPECT_EQ(list.wait_move_to(done, 1min), 2);
  EXPECT_EQ(list.wait_pop_back(1min), Value(rows(1)));
  EXPECT_EQ(done.snapshot(), json("[2]"));
}

TEST_P(Lists, ConcurrentWorkersTakeEachElementOnce) {
  const List jobs = make("[]");
  const List done = make("[]", "done");
  jobs.extend(numbers(40));
  jobs.extend(rows(40));
  const Array all = jobs.snapshot();
  in_parallel([&](int /*thread*/) {
    while (const std::optional<Value> job = jobs.pop_front()) {
      done.push_back(*job);
      jobs.move_to(done);
    }
  });
  done.sort();
  EXPECT_EQ(done.snapshot(), all);
  EXPECT_TRUE(is_consistent());
}

TEST_P(Lists, LongListsExtendIterateAndClear) {
  const List list = make("[]");
  for (const int count : {4001, 8001}) {
    EXPECT_EQ(list.extend(numbers(count)), static_cast<size_t>(count));
    Array seen;
    for (const Value& element : list) seen.push_back(element);
    EXPECT_EQ(seen, numbers(count));
    list.reverse();
    EXPECT_EQ(list.index_of(0), static_cast<size_t>(count - 1));
    list.clear();
    EXPECT_TRUE(list.begin() == List::end());
  }
}

}  // namespace
}  // namespace tenure::test
