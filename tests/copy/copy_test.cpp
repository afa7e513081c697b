// From a store whose clock is three days behind, to each backend.

#include <tenure/store_wrapper.h>

#include "copy/interfering.h"
#include "copy/shop.h"
#include "support/backend.h"

namespace tenure::test {
namespace {

using namespace std::chrono_literals;
using Stage = CopyProgress::Stage;

// Runs `action` at the first report of `stage` that has keys behind it.
CopyOptions once_in(Stage stage, std::function<void()> action) {
  return {[stage, action = std::move(action)](const CopyProgress& progress) mutable {
    if (progress.stage == stage && progress.keys > 0 && action) std::exchange(action, nullptr)();
  }};
}

class Copying : public BackendTest {
 protected:
  Copying() { fill_shop(shop); }

  Domain target() const { return Domain::open(store, "shop", {.create = false}); }
  CopyResult copy(const CopyOptions& options = {}) const {
    return copy_domain(source, store, "shop", options);
  }

  std::shared_ptr<ManualClock> time = std::make_shared<ManualClock>(
      std::chrono::floor<Millis>(std::chrono::system_clock::now()) - 72h);
  std::shared_ptr<Store> source = Store::open("memory:?active_expiry=off", {.clock = time});
  Domain shop = Domain::open(source, "shop");
  Namespace ns = shop.ensure_namespace("main");
};

TEST_P(Copying, KeepsSharingAndRemainingLifetimes) {
  time->advance(10min);
  EXPECT_EQ(copy().namespaces, 2U);
  expect_same(shop, store);
  const Namespace copied = target().get_namespace("main");
  copied.object("sale").refresh_ttl();
  for (const char* name : {"ada", "cart", "sale", "{odd} *name"}) {
    const Millis left = copied.object(name).remaining_ttl().value_or(0s);
    EXPECT_LT(abs(left - ns.object(name).remaining_ttl().value_or(0s)), 1min) << name;
  }
  copied.list("order").list(0).push_back(3);
  EXPECT_EQ(copied.dict("stock").list("tea").size(), 3U);

  advance(21min);
  EXPECT_FALSE(copied.contains("current"));
  target().expire_step(1000);
  EXPECT_EQ(target().run_gc("main"), 0U) << "the due index leads to the whole tree";
}

TEST_P(Copying, KeepsLeasesAndFencingCountersButNoLocksHoldsOrDrafts) {
  const uint64_t deleted = shop.ensure_namespace("gone").lock("a").token();
  shop.delete_namespace("gone");
  const Lock lock = ns.lock("ada", {.ttl = 1h});
  const Lease lease = ns.grant_lease(1h);
  ns.set("leader", Map{{"peers", Array{1}}}, lease);
  const std::string prefix = "tenure:{shop:main}:";
  const std::string draft = "~l" + std::string(22, 'A');
  source->call(Op::hset, prefix + "obj:stock", "hold", "token 1000");
  source->call(Op::hset, prefix + "obj:" + draft, "head", "draft");
  source->call(Op::rpush, prefix + "raw:" + draft, "1");
  copy();
  expect_same(shop, store);
  EXPECT_TRUE(store->call(Op::hget, prefix + "obj:stock", "hold")[0].is_nil());
  EXPECT_TRUE(keys_of(*store, "*" + draft).empty());
  EXPECT_EQ(store->call(Op::pexpiretime, prefix + "raw:leader")[0].integer(),
            store->call(Op::pexpiretime, keys_of(*store, "*obj:~e*").at(0))[0].integer());
  EXPECT_GT(target().get_namespace("main").lock("ada", {.wait = 0s}).token(), lock.token());
  EXPECT_GT(target().ensure_namespace("gone").lock("a").token(), deleted);
}

TEST_P(Copying, MovesLargeCollectionsInPages) {
  struct Watching final : StoreWrapper {
    using StoreWrapper::StoreWrapper;
    void execute(const BatchView& batch, Replies& replies) override {
      size_t arguments = 0;
      for (const Command& command : batch.commands) arguments += command.args.size();
      most = std::max(most, arguments);
      StoreWrapper::execute(batch, replies);
    }
    size_t most = 0;
  };
  Array list;
  Map dict;
  ValueSet set;
  for (int i = 0; i < 7000; ++i) {
    list.push_back(i);
    dict.insert_or_assign(i, i);
    set.insert(i);
  }
  ns.set("large", Map{{"list", list}, {"dict", dict}, {"set", set}});
  const auto watched = std::make_shared<Watching>(store);
  copy_domain(source, watched, "shop");
  EXPECT_LT(watched->most, 6000U);
  const auto back = Store::open("memory:");
  copy_domain(store, back, "shop");
  EXPECT_EQ(contents(Domain::open(back, "shop")), contents(shop));
}

TEST_P(Copying, RefusesAnExistingOrAMissingDomain) {
  EXPECT_THROW(copy_domain(source, store, "other"), NotFound);
  EXPECT_TRUE(all_keys().empty());
  Domain::open(store, "shop").ensure_namespace("main").set("mine", 1);
  const std::vector<std::string> before = all_keys();
  EXPECT_THROW(copy(), InvalidArgument);
  EXPECT_EQ(all_keys(), before);
}

TEST_P(Copying, NoticesEachKindOfChange) {
  const std::vector<std::function<void()>> changes{
      [&] { ns.set("new", 1); },
      [&] { ns.increment("new"); },
      [&] { ns.object("new").expire_in(1h); },
      [&] { ns.erase("new"); },
      [&] { ns.erase("current"); },
      [&] { ns["stock"]["tea"].push_back(3); },
      [&] { ns.set("sale", Map{{"a", 1}}); },
      [&] { ns.lock("a").unlock(); },
      [&] { shop.ensure_namespace("more"); },
      [&] { shop.set_default_policy(Policy::ttl(1h)); },
  };
  for (const auto& change : changes) {
    bool changed = false;
    const auto after_copying = [&](const CopyProgress& progress) {
      if (progress.stage == Stage::verifying && !std::exchange(changed, true)) change();
    };
    EXPECT_THROW(copy({after_copying}), SourceChanged) << &change - changes.data();
    expect_incomplete(store);
    EXPECT_EQ(all_keys(), std::vector<std::string>{"tenure:{shop}:domain"});
  }
  copy();
  expect_same(shop, store);
}

TEST_P(Copying, ExpiryAndReclaimingAtAnyMomentAreNoChange) {
  for (int call = 0;; call += 3) {
    SCOPED_TRACE(call);
    ns.set("brief", Map{{"a", Array{Map{}, ns.dict("stock")}}}, Policy::ttl(1min));
    ns.set("brief-alias", ns.dict("brief").list("a"));
    const auto from = std::make_shared<Interfering>(source, call, [&] {
      time->advance(1min);
      if (call % 2 == 0) shop.run_gc();
    });
    copy_domain(from, store, "shop");
    if (!from->acted()) break;
    // What expires after it was verified lives on by the target's clock.
    const Namespace copied = target().get_namespace("main");
    EXPECT_EQ(target().run_gc("main"), 0U);
    if (copied.erase("brief-alias")) copied.erase("brief");
    expect_same(shop, store);
    target().destroy();
    for (const char* name : {"ada", "{odd} *name"}) ns.object(name).refresh_ttl();
  }
}

TEST_P(Copying, ALaterCopyTakesOverAtAnyMomentAndNothingMixes) {
  const Domain rival = Domain::open("memory:", "shop");
  rival.ensure_namespace("main").set("stock", Array{"rival"});
  for (int call = 2;; call += call < 16 ? 1 : 7) {
    SCOPED_TRACE(call);
    const auto to = std::make_shared<Interfering>(store, call, [&] {
      expect_incomplete(store);
      copy_domain(rival.store(), store, "shop");
    });
    try {
      copy_domain(source, to, "shop");
      EXPECT_FALSE(to->acted());
      break;
    } catch (const Unavailable&) {
      expect_same(rival, store);
      EXPECT_EQ(all_keys(), keys_of(*rival.store()));
      target().destroy();
    }
  }
}

TEST_P(Copying, AnInterruptedCopyDoesNotOpenAndTheNextOneCleansUp) {
  EXPECT_THROW(copy(once_in(Stage::verifying, [] { throw Error("stop"); })), Error);
  expect_incomplete(store);
  shop.delete_namespace("main");
  copy();
  EXPECT_EQ(all_keys(), keys_of(*source));
}

TEST_P(Copying, DiscardingRemovesAnUnfinishedCopyAndNoOther) {
  EXPECT_FALSE(discard_copy(store, "shop"));
  EXPECT_TRUE(all_keys().empty());
  EXPECT_THROW(copy(once_in(Stage::copying, [&] { EXPECT_TRUE(discard_copy(store, "shop")); })),
               Unavailable);
  EXPECT_TRUE(all_keys().empty());
  copy();
  EXPECT_FALSE(discard_copy(store, "shop"));
  expect_same(shop, store);
}

TENURE_ON_EVERY_BACKEND(Copying);

}  // namespace
}  // namespace tenure::test
