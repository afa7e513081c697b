// The keys and the bytes that objects are stored as.

#include <tenure/store_wrapper.h>

#include "objects.h"

namespace tenure::test {
namespace {

std::string key(const std::string& rest) { return "tenure:{shop:main}:" + rest; }

class Layout : public ObjectTest {
 protected:
  template <class... Args>
  std::string text(Op op, const Args&... args) {
    return std::string(store->call(op, args...)[0].text());
  }
};
TENURE_ON_EVERY_BACKEND(Layout);

TEST_P(Layout, ScalarsAndFlatContainersHaveOnlyTheirOwnKeys) {
  EXPECT_EQ(all_keys(), (Names{"tenure:domains", key("namespace"), "tenure:{shop}:domain",
                               "tenure:{shop}:namespaces"}));
  ns.set("count", 1, Policy::ttl(10min));
  ns.set("flat", Array{1}, Policy::ttl(10min));
  EXPECT_EQ(data_keys(), (Names{key("obj:count"), key("obj:flat"), key("raw:flat")}));
}

TEST_P(Layout, ElementsAreReadableTextInNativeCollections) {
  ns.set("list", Array{"tea", Date(2027, 1, 2), -42});
  ns.set("dict", Map{{"n", 41}});
  ns.set("set", ValueSet{"tea"});
  EXPECT_EQ(text(Op::lindex, key("raw:list"), 0), "str:tea");
  EXPECT_EQ(text(Op::lindex, key("raw:list"), 1), "date:2027-01-02");
  EXPECT_EQ(text(Op::lindex, key("raw:list"), 2), "-42");
  EXPECT_EQ(text(Op::srandmember, key("raw:set")), "str:tea");
  store->call(Op::hincrby, key("raw:dict"), "str:n", 1);
  EXPECT_EQ(ns.dict("dict").get("n"), 42);
}

TEST_P(Layout, AChildHasKeysOfItsOwnWithNoDeadline) {
  ns.set("doc", json("[[1]]"), Policy::ttl(10min));
  const std::string child = ns.list("doc").list(0).canonical_name();
  EXPECT_TRUE(text(Op::lindex, key("raw:doc"), 0).starts_with("ref:"));
  EXPECT_EQ(store->ttl(key("obj:doc")).state, KeyTtl::State::expiring);
  EXPECT_EQ(store->ttl(key("obj:" + child)).state, KeyTtl::State::no_deadline);
  EXPECT_EQ(text(Op::lindex, key("raw:" + child), 0), "1");
  for (const std::string& name : data_keys()) EXPECT_TRUE(name.starts_with(key(""))) << name;
}

TEST_P(Layout, BadStoredBytesAreCorruption) {
  ns.set("list", Array{1});
  for (const char* bad : {"", "no type", "date:soon", "ref:", "007"}) {
    store->call(Op::lset, key("raw:list"), 0, bad);
    EXPECT_ERROR(ns.list("list").get(0), Corruption) << bad;
    EXPECT_ERROR(ns.list("list").snapshot(), Corruption) << bad;
  }
  store->call(Op::hset, key("obj:odd"), "unknown", "field");
  store->set(key("obj:text"), "not a record");
  EXPECT_ERROR(ns.get("text"), Corruption, "text");
  EXPECT_ERROR(ns.get("odd"), Error, "odd");
}

// As a proxy that resends does: the caller hears only of the second run.
class RepeatingStore final : public StoreWrapper {
 public:
  using StoreWrapper::StoreWrapper;

  void execute(const BatchView& batch, Replies& replies) override {
    StoreWrapper::execute(batch, replies);
    StoreWrapper::execute(batch, replies);
  }
};

TEST_P(Layout, AStoreThatRunsAWriteTwiceGetsAnErrorAndNoDamage) {
  ns.set("tree", rows(2));
  const Namespace client = through(std::make_shared<RepeatingStore>(store));
  EXPECT_ERROR(client.set("tree", rows(3)), OutcomeUnknown, "main/tree");
  EXPECT_EQ(ns["tree"].snapshot(), Value(rows(3)));
  EXPECT_TRUE(is_consistent());
}

}  // namespace
}  // namespace tenure::test
