// Exports from each backend, and imports to each.

#include <tenure/json_lines.h>
#include <tenure/table.h>

#include <algorithm>
#include <sstream>

#include "copy/interfering.h"
#include "copy/shop.h"
#include "support/backend.h"
#include "values/samples.h"

namespace tenure::test {
namespace {

using namespace std::chrono_literals;

std::string exported(const std::shared_ptr<Store>& store, const std::string& domain = "shop") {
  std::ostringstream out;
  export_domain(store, domain, out);
  return std::move(out).str();
}

ImportResult import_text(const std::shared_ptr<Store>& store, const std::string& text,
                         const ImportOptions& options = {}) {
  std::istringstream in(text);
  return import_domain(store, in, options);
}

// The lines but for the last, in an order that does not depend on the store.
std::vector<Value> lines_of(const std::string& text) {
  std::vector<Value> lines;
  std::istringstream in(text);
  for (std::string line; std::getline(in, line);) {
    Map fields = from_json(line).as<Map>();
    if (fields.contains("value") && fields.at("value").type() == Type::list &&
        fields.at("kind") != "list") {
      Array items = fields.at("value").as<Array>();
      std::sort(items.begin(), items.end());
      fields.insert_or_assign("value", items);
    }
    lines.emplace_back(std::move(fields));
  }
  lines.pop_back();
  std::ranges::sort(lines);
  return lines;
}

class Exporting : public BackendTest {
 protected:
  Exporting() { fill_shop(shop); }

  Domain target() const { return Domain::open(store, "shop", {.create = false}); }

  // Into the backend and out again.
  Domain round_trip() {
    import_text(store, exported(source));
    EXPECT_EQ(target().check(), std::vector<Problem>{});
    EXPECT_EQ(keys_of(*store, "*}:import:*"), std::vector<std::string>{});
    const auto back = Store::open("memory:", {.clock = time});
    import_text(back, exported(store));
    expect_same(shop, back);
    return Domain::open(back, "shop");
  }

  std::shared_ptr<ManualClock> time = std::make_shared<ManualClock>();
  std::shared_ptr<Store> source = Store::open("memory:?active_expiry=off", {.clock = time});
  Domain shop = Domain::open(source, "shop");
  Namespace ns = shop.ensure_namespace("main");
};

TEST_P(Exporting, KeepsEveryScalarAsAValueAKeyAndAMember) {
  Map by_key;
  ValueSet members;
  int number = 0;
  for (const Value& scalar : ascending_scalars()) {
    ns.set("scalar " + std::to_string(++number), scalar);
    by_key.insert_or_assign(scalar, Tuple{scalar, 2.0});
    members.insert(scalar);
  }
  ns.set("all", Map{{"by key", by_key}, {"members", members}});
  ns.set("like tags", Array{Map{{"$ref", "a"}}, Map{{"$float", "2"}}, Map{{"$gone", true}}});
  const Frame frame{.columns = {Column("close", ColumnType::real, {9.5, nullptr})},
                    .index = {Column("day", ColumnType::integer, {1, 2})}};
  ns.set("table", frame);
  const Namespace back = round_trip().get_namespace("main");
  EXPECT_EQ(back.object("all").snapshot(), ns.object("all").snapshot());
  EXPECT_EQ(back.get("table").as<Table>().read(), frame);
}

TEST_P(Exporting, KeepsOwnersTimesLeasesAndFencingCounters) {
  const uint64_t deleted = shop.ensure_namespace("gone").lock("a").token();
  shop.delete_namespace("gone");
  shop.set_default_policy(Policy::ttl(1h));
  const Lock lock = ns.lock("ada", {.ttl = 1h});
  const Lease lease = ns.grant_lease(1h);
  ns.set("leader", Map{{"peers", Array{1}}}, lease);
  ns.set("parent", Array{Map{{"n", Array{1, 2}}}, 0}, Policy::ttl(2h));
  ns.set("orphan", ns.list("parent").dict(0));
  ns.erase("parent");
  ns.set("brief", Array{1}, Policy::ttl(1s));
  ns.set("stale", ns.list("brief"));
  ns.set("holder", Array{ns.list("brief"), ref(ns.dict("ada").list("cart"))});
  time->advance(1s);
  ns["stock"]["tea"].push_back(3);

  const Domain domain = round_trip();
  EXPECT_EQ(lines_of(exported(domain.store())), lines_of(exported(source)));
  const Namespace back = domain.get_namespace("main");
  for (const std::string& name : ns.names()) {
    SCOPED_TRACE(name);
    EXPECT_EQ(back.object(name).policy(), ns.object(name).policy());
    EXPECT_EQ(back.object(name).remaining_ttl(), ns.object(name).remaining_ttl());
    EXPECT_EQ(back.object(name).created_at(), ns.object(name).created_at());
    EXPECT_EQ(back.object(name).updated_at(), ns.object(name).updated_at());
  }
  const List tea = back.list("order").list(0);
  EXPECT_EQ(tea.uri(), ns.dict("stock").list("tea").uri());
  EXPECT_EQ(tea.owner(), back.object("stock"));
  EXPECT_EQ(tea.updated_at() - tea.created_at(), 1s);
  EXPECT_EQ(back.object("orphan").owner(), std::nullopt);
  EXPECT_TRUE(back.list("holder").get(0).is_gone());
  EXPECT_NO_THROW(back.set("still loose", back.list("holder").shallow_copy()));
  EXPECT_GT(back.lock("ada", {.wait = 0s}).token(), lock.token());
  EXPECT_GT(domain.ensure_namespace("gone").lock("a").token(), deleted);
}

TEST_P(Exporting, DeadlinesRunOnBetweenExportAndImport) {
  time->advance(-40min);
  ns.object("ada").refresh_ttl();
  const ImportResult result = import_text(store, exported(source));
  EXPECT_EQ(result.expired, 3U);
  EXPECT_EQ(result.names, 4U);
  const Namespace imported = target().get_namespace("main");
  EXPECT_EQ(imported.names(), (std::vector<std::string>{"order", "sale", "stock", "{odd} *name"}));
  EXPECT_TRUE(imported.list("order").get(1).is_gone());
  EXPECT_EQ(target().check(), std::vector<Problem>{});
  EXPECT_EQ(target().run_gc("main"), 0U);
}

TEST_P(Exporting, AnImportedTreeIsReclaimedWhenItExpires) {
  import_text(store, exported(source));
  advance(31min);
  EXPECT_FALSE(target().get_namespace("main").contains("current"));
  target().expire_step(1000);
  EXPECT_EQ(target().run_gc("main"), 0U) << "the due index leads to the whole tree";
}

TEST_P(Exporting, SpreadsLargeContainersOverLinesOfBoundedSize) {
  Array list;
  Map dict;
  ValueSet set;
  for (int i = 0; i < 5000; ++i) {
    list.push_back(i % 10 == 0 ? Value(Array{i})
                               : Value(std::string(100, 'x') + std::to_string(i)));
    dict.insert_or_assign(i, i);
    set.insert(i);
  }
  ns.set("large", Map{{"dict", dict}, {"set", set}});
  ns.set("list", list, Policy::ttl(1h));
  round_trip();
  std::istringstream in(exported(store));
  for (std::string line; std::getline(in, line);) EXPECT_LT(line.size(), 64U << 10U);
}

TEST_P(Exporting, ASmallContainerIsOnOneLine) {
  Map dict;
  for (int i = 0; i < 3000; ++i) dict.insert_or_assign(i, 1);
  Domain::open(store, "shop").ensure_namespace("main").set("dict", dict);
  EXPECT_EQ(std::ranges::count(exported(store), '\n'), 4);
}

TEST_P(Exporting, ImportOverwritesNothingAndCanTakeAnotherName) {
  const std::string text = exported(source);
  EXPECT_THROW(exported(store), NotFound);
  Domain::open(store, "shop").ensure_namespace("main").set("mine", 1);
  const std::vector<std::string> before = all_keys();
  EXPECT_THROW(import_text(store, text), InvalidArgument);
  EXPECT_THROW(import_text(store, text, {.domain = "a b"}), InvalidArgument);
  EXPECT_EQ(all_keys(), before);
  EXPECT_EQ(import_text(store, text, {.domain = "staging"}).domain, "staging");
  EXPECT_EQ(contents(Domain::open(store, "staging")), contents(shop));
}

TEST_P(Exporting, AWriteAtAnyMomentFailsTheExportOrIsInItWhole) {
  const std::vector<std::function<void(const Namespace&)>> changes{
      [](const Namespace& on) { on.set("{odd} *name", 1); },
      [](const Namespace& on) { on.set("sale", Map{{"a", Array{}}}); },
      [](const Namespace& on) { on["stock"]["tea"].push_back(Array{}); },
      [](const Namespace& on) { on.dict("stock").erase("tea"); },
      [](const Namespace& on) { on.object("cart").take_ownership(); },
      [](const Namespace& on) { on.object("ada").persist(); },
      [](const Namespace& on) { on.clear(); },
  };
  const std::string text = exported(source);
  for (const auto& change : changes) {
    int failures = 0;
    for (int call = 0;; call += 3) {
      SCOPED_TRACE(testing::Message()
                   << "change " << &change - changes.data() << ", call " << call);
      import_text(store, text);
      const auto from = std::make_shared<Interfering>(
          store, call, [&] { change(target().get_namespace("main")); });
      const auto back = Store::open("memory:");
      std::ostringstream out;
      try {
        export_domain(from, "shop", out);
        import_text(back, out.str());
        const Domain copy = Domain::open(back, "shop");
        EXPECT_TRUE(contents(copy) == contents(shop) || contents(copy) == contents(target()));
        EXPECT_EQ(copy.check(), std::vector<Problem>{});
      } catch (const SourceChanged&) {
        ++failures;
        EXPECT_THROW(import_text(back, out.str()), InvalidArgument);
      }
      target().destroy();
      if (!from->acted()) break;
    }
    EXPECT_GT(failures, 0);
  }
}

TEST_P(Exporting, ExpiryAtAnyMomentOfTheExportIsNoChange) {
  for (int call = 0;; ++call) {
    SCOPED_TRACE(call);
    ns.set("brief", Map{{"a", Array{Map{}, ns.dict("stock")}}}, Policy::ttl(10s));
    ns.set("brief-alias", ns.dict("brief").list("a"));
    ns.set("holder", Array{ns.dict("brief"), ref(ns.dict("brief").list("a"))});
    const auto from = std::make_shared<Interfering>(source, call, [&] {
      time->advance(10s);
      if (call % 2 == 0) shop.run_gc();
    });
    const std::string text = exported(from);
    if (!from->acted()) break;
    // The target's clock is behind, so it is the last line that tells what has expired.
    import_text(store, text);
    expect_same(shop, store);
    EXPECT_EQ(target().run_gc("main"), 0U);
    target().destroy();
  }
}

TEST_P(Exporting, RenewingALeaseAtAnyMomentIsNoChangeButRevokingItIs) {
  const Lock lock = ns.lock("ada", {.ttl = 1h});
  Lease lease = ns.grant_lease(1min);
  ns.set("leader", Map{{"peers", Array{1}}}, lease);
  ns.set("term", 7, lease);
  ns.set("chief", ns.dict("leader"));
  ns.set("holder", Array{ns.dict("leader")});
  for (int call = 0;; call += 2) {
    SCOPED_TRACE(call);
    const auto from = std::make_shared<Interfering>(source, call, [&] { time->advance(40s); });
    const std::string text = exported(from);
    if (!from->acted()) break;
    import_text(store, text);
    expect_same(shop, store);
    target().destroy();
  }
  const auto revoke = [&](const ExportProgress& progress) {
    if (progress.objects > 0) lease.revoke();
  };
  std::ostringstream out;
  EXPECT_THROW(export_domain(source, "shop", out, {revoke}), SourceChanged);
}

TEST_P(Exporting, AnImportThatLosesItsStoreShowsNoDomainAndTheNextOneCleansUp) {
  struct Failing final : StoreWrapper {
    using StoreWrapper::StoreWrapper;
    void before_call() override {
      if (calls_left-- <= 0) throw Unavailable("the store has gone");
    }
    int calls_left = 0;
  };
  const std::string text = exported(source);
  for (int calls = 0;; calls += 3) {
    SCOPED_TRACE(calls);
    const auto failing = std::make_shared<Failing>(store);
    failing->calls_left = calls;
    try {
      import_text(failing, text);
      break;
    } catch (const Unavailable&) {
      EXPECT_EQ(Domain::list(*store), std::vector<std::string>{});
    }
  }
  expect_same(shop, store);
  EXPECT_EQ(keys_of(*store, "*}:import:*"), std::vector<std::string>{});
}

TEST_P(Exporting, KeysThatAScanRepeatsAreWrittenOnce) {
  struct Repeating final : StoreWrapper {
    using StoreWrapper::StoreWrapper;
    ScanPage scan(std::string_view cursor, std::string_view pattern, size_t count) override {
      ScanPage page = StoreWrapper::scan(cursor, pattern, count);
      if (!page.keys.empty()) page.keys.push_back(page.keys.front());
      return page;
    }
  };
  import_text(store, exported(std::make_shared<Repeating>(source)));
  expect_same(shop, store);
}

TEST_P(Exporting, NamesADamagedObjectAndNoticesAFailedStream) {
  std::ostream broken(nullptr);
  EXPECT_THROW(export_domain(source, "shop", broken), StorageError);
  import_text(store, exported(source));
  store->call(Op::rpush, "tenure:{shop:main}:raw:sale", "date:soon");
  try {
    exported(store);
    ADD_FAILURE() << "it was exported";
  } catch (const Corruption& error) {
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "main/sale", error.what());
  }
}

TENURE_ON_EVERY_BACKEND(Exporting);

// It needs a target whose clock can be moved.
using ImportingByAManualClock = Exporting;

TEST_P(ImportingByAManualClock, ExpiryAtAnyMomentOfTheImportLeavesASoundDomain) {
  const std::string text = exported(source);
  for (int call = 0;; ++call) {
    SCOPED_TRACE(call);
    const auto later = std::make_shared<ManualClock>(time->now());
    const auto to = Store::open("memory:", {.clock = later});
    const auto interfering =
        std::make_shared<Interfering>(to, call, [&] { later->advance(31min); });
    import_text(interfering, text);
    if (!interfering->acted()) break;
    const Domain domain = Domain::open(to, "shop");
    EXPECT_EQ(domain.get_namespace("main").size(), 4U);
    EXPECT_EQ(domain.check(), std::vector<Problem>{});
    domain.expire_step(1000);
    EXPECT_EQ(domain.run_gc("main"), 0U);
  }
}

TENURE_ON_BACKENDS(ImportingByAManualClock, "memory");

}  // namespace
}  // namespace tenure::test
