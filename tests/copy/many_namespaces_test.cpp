// Work on a whole domain scans the store a few times, however many namespaces there are.

#include <tenure/inspect.h>
#include <tenure/json_lines.h>
#include <tenure/store_wrapper.h>

#include <sstream>

#include "copy/shop.h"
#include "support/backend.h"

namespace tenure::test {
namespace {

using namespace std::chrono_literals;

constexpr size_t namespace_count = 20;

struct CountingScans final : StoreWrapper {
  using StoreWrapper::StoreWrapper;

  ScanPage scan(std::string_view cursor, std::string_view pattern, size_t count) override {
    if (cursor.empty()) ++scans;
    return StoreWrapper::scan(cursor, pattern, count);
  }

  size_t scans_of(const std::function<void()>& work) {
    scans = 0;
    work();
    return scans;
  }

  size_t scans = 0;
};

class ManyNamespaces : public BackendTest {
 protected:
  void SetUp() override {
    BackendTest::SetUp();
    if (IsSkipped()) return;
    counting = std::make_shared<CountingScans>(store);
    for (size_t i = 0; i < namespace_count; ++i) {
      const Namespace ns = shop.ensure_namespace("n" + std::to_string(i));
      ns.set("tree", Map{{"a", Array{i}}}, Policy::ttl(1h));
      ns.set("alias", ns.dict("tree").list("a"));
      // The key of its elements matches the pattern for the records of every namespace.
      ns.set("}:obj:tree", Array{i});
    }
  }

  Domain target() const { return Domain::open(counting, "shop", {.create = false}); }

  std::shared_ptr<ManualClock> time = std::make_shared<ManualClock>();
  Domain shop = Domain::open(Store::open("memory:", {.clock = time}), "shop");
  std::shared_ptr<CountingScans> counting;
};

TEST_P(ManyNamespaces, AreCopiedCheckedCollectedAndDestroyedTogether) {
  EXPECT_EQ(counting->scans_of([&] { copy_domain(shop.store(), counting, "shop"); }), 2U);
  expect_same(shop, store);
  EXPECT_EQ(counting->scans_of([&] { copy_domain(counting, Store::open("memory:"), "shop"); }), 2U);

  store->call(Op::rpush, "tenure:{shop:n7}:raw:orphan", "1");
  store->call(Op::rpush, "tenure:{shop:n11}:raw:orphan", "1");
  std::vector<Problem> problems;
  EXPECT_EQ(counting->scans_of([&] { problems = target().check(); }), 1U);
  ASSERT_EQ(problems.size(), 2U);
  EXPECT_EQ(problems[0].object, "tenure://shop/n11/orphan");
  EXPECT_EQ(problems[1].object, "tenure://shop/n7/orphan");
  EXPECT_EQ(counting->scans_of([&] { EXPECT_EQ(target().run_gc(), 2U); }), 1U);
  for (const NamespaceDescription& one : describe_namespaces(target())) EXPECT_EQ(one.size, 3U);

  const Domain neighbour = Domain::open(store, "shop2");
  neighbour.ensure_namespace("n1").set("mine", 1);
  EXPECT_EQ(counting->scans_of([&] { target().destroy(); }), 2U);
  EXPECT_EQ(keys_of(*store, "tenure:{shop[:}]*"), std::vector<std::string>{});
  EXPECT_EQ(neighbour.get_namespace("n1").get("mine"), 1);
}

TEST_P(ManyNamespaces, AreExportedAndImportedTogether) {
  std::stringstream lines;
  // Each namespace gets a tree that expires during the export, and has to be taken out again.
  const auto let_trees_expire = [&](const ExportProgress& progress) {
    if (progress.stage == ExportProgress::Stage::verifying) time->advance(1h);
  };
  export_domain(shop.store(), "shop", lines, {let_trees_expire});
  EXPECT_EQ(counting->scans_of([&] { import_domain(counting, lines); }), 2U);
  expect_same(shop, store);

  std::stringstream again;
  ExportResult result;
  EXPECT_EQ(counting->scans_of([&] { result = export_domain(counting, "shop", again); }), 2U);
  EXPECT_EQ(result.names, namespace_count);
}

TEST_P(ManyNamespaces, DamageInOneDoesNotKeepGarbageInTheOthers) {
  copy_domain(shop.store(), store, "shop");
  store->set("tenure:{shop:n0}:due", "damaged");
  store->call(Op::rpush, "tenure:{shop:n7}:raw:orphan", "1");
  EXPECT_THROW(target().run_gc(), Corruption);
  EXPECT_FALSE(store->contains("tenure:{shop:n7}:raw:orphan"));
}

TENURE_ON_EVERY_BACKEND(ManyNamespaces);

using LargeNamespaces = ManyNamespaces;

TEST_P(LargeNamespaces, AreExportedWholeThoughTheirKeysAreTooManyToGather) {
  constexpr size_t names_each = 300;
  for (const std::string& space : shop.namespaces()) {
    const Namespace ns = shop.get_namespace(space);
    for (size_t i = 0; i < names_each; ++i) ns.set(std::string(1000, 'x') + std::to_string(i), i);
  }
  std::stringstream lines;
  export_domain(shop.store(), "shop", lines);
  EXPECT_EQ(import_domain(store, lines).names, namespace_count * (names_each + 3));
}

TEST_P(LargeNamespaces, AreCheckedWholeThoughTheirRecordsAreTooManyToKeep) {
  constexpr size_t names_each = 700;
  for (const std::string& space : shop.namespaces()) {
    const Namespace ns = shop.get_namespace(space);
    for (size_t i = 0; i < names_each; ++i) ns.set(std::to_string(i), i);
    shop.store()->call(Op::rpush, "tenure:{shop:" + space + "}:raw:orphan", "1");
  }
  EXPECT_EQ(shop.check().size(), namespace_count);
}

TENURE_ON_BACKENDS(LargeNamespaces, "memory");

}  // namespace
}  // namespace tenure::test
