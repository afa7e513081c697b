// Domains, their namespaces and defaults, and URIs.

#include "objects.h"

namespace tenure::test {
namespace {

class Domains : public ObjectTest {};
TENURE_ON_EVERY_BACKEND(Domains);

TEST_P(Domains, AreListedInOrder) {
  Domain::open(store, "zoo");
  Domain::open(store, "A-1_b.c");
  EXPECT_EQ(Domain::list(*store), (Names{"A-1_b.c", "shop", "zoo"}));
  EXPECT_EQ(domain.name(), "shop");
  EXPECT_EQ(domain.store(), store);
}

TEST_P(Domains, RefuseBadNamesForThemselvesAndTheirNamespaces) {
  const Names before = all_keys();
  for (const char* name : {"", "a b", "a:b", "a/b", "{a}", "a*", "é", "a\n"}) {
    SCOPED_TRACE(name);
    EXPECT_ERROR(Domain::open(store, name), InvalidArgument);
    EXPECT_ERROR(domain.ensure_namespace(name), InvalidArgument);
  }
  EXPECT_EQ(all_keys(), before);
}

TEST_P(Domains, AreCreatedOnlyWhenAskedAndAllowed) {
  EXPECT_ERROR(Domain::open(store, "absent", {.create = false}), NotFound, "absent");
  EXPECT_EQ(Domain::open(store, "shop", {.create = false}).namespaces(), Names{"main"});
  restart("read_only=true");
  EXPECT_ERROR(Domain::open(store, "absent"), NotFound, "absent");
  EXPECT_EQ(Domain::list(*store), Names{"shop"});
}

TEST_P(Domains, RefuseDataOfANewerFormat) {
  store->call(Op::hincrby, "tenure:{shop}:domain", "format", 1);
  EXPECT_ERROR(Domain::open(store, "shop"), Error, "shop", "format");
}

TEST_P(Domains, CreateFindAndListNamespaces) {
  EXPECT_FALSE(domain.find_namespace("carts"));
  EXPECT_ERROR(domain.get_namespace("carts"), NotFound, "carts");
  domain.ensure_namespace("carts").set("ada", 1);
  EXPECT_EQ(domain.ensure_namespace("carts").get("ada"), 1);
  EXPECT_EQ(domain.get_namespace("carts").get("ada"), 1);
  EXPECT_EQ(domain.find_namespace("carts").value().name(), "carts");
  EXPECT_EQ(domain.namespaces(), (Names{"carts", "main"}));
}

TEST_P(Domains, PassTheirDefaultPolicyToNewNamespacesOnly) {
  EXPECT_EQ(domain.default_policy(), Policy::permanent());
  domain.set_default_policy(Policy::ttl(10min));
  restart();
  EXPECT_EQ(domain.default_policy(), Policy::ttl(10min));
  EXPECT_EQ(ns.default_policy(), Policy::permanent());
  EXPECT_EQ(domain.ensure_namespace("new").default_policy(), Policy::ttl(10min));
  EXPECT_EQ(domain.ensure_namespace("own", Policy::sliding(5min)).default_policy(),
            Policy::sliding(5min));
}

TEST_P(Domains, OpeningWithAnotherDefaultNamesBothAndTheWayToChangeIt) {
  const DomainOptions options{.default_policy = Policy::sliding(30min)};
  EXPECT_ERROR(Domain::open(store, "shop", options), InvalidArgument, "permanent", "sliding 30m",
               "set_default_policy");
  EXPECT_ERROR(domain.ensure_namespace("main", Policy::sliding(30min)), InvalidArgument,
               "permanent", "sliding 30m", "set_default_policy");
  Domain::open(store, "other", options);
  EXPECT_EQ(Domain::open(store, "other", options).default_policy(), Policy::sliding(30min));
  EXPECT_EQ(Domain::open(store, "other").default_policy(), Policy::sliding(30min));
}

TEST_P(Domains, AFixedDeadlineIsNoDefault) {
  const Policy until = Policy::until(store->now() + 1h);
  EXPECT_ERROR(domain.set_default_policy(until), InvalidArgument);
  EXPECT_ERROR(ns.set_default_policy(until), InvalidArgument);
  EXPECT_ERROR(domain.ensure_namespace("new", until), InvalidArgument);
  EXPECT_ERROR(Domain::open(store, "new", {.default_policy = until}), InvalidArgument);
}

TEST_P(Domains, ANewNamespaceDefaultReachesOtherClients) {
  const Namespace other = through(store);
  other.set("before", 1);
  ns.set_default_policy(Policy::ttl(10min));
  other.set("scalar", 1);
  ns.set_default_policy(Policy::ttl(20min));
  other.increment("counter");
  ns.set_default_policy(Policy::ttl(30min));
  other.set("tree", rows(1));
  EXPECT_EQ(ns.object("before").policy(), Policy::permanent());
  EXPECT_EQ(ns.object("scalar").policy(), Policy::ttl(10min));
  EXPECT_EQ(ns.object("counter").policy(), Policy::ttl(20min));
  EXPECT_EQ(ns.object("tree").policy(), Policy::ttl(30min));
}

TEST_P(Domains, DeletingANamespaceRemovesAllOfItAndStopsItsWriters) {
  const Names before = all_keys();
  const Namespace doomed = domain.ensure_namespace("main.old");
  doomed.set("count", 1);
  doomed.set("tree", rows(5), Policy::sliding(10min));
  const List tags = doomed["tree"][0]["tags"].list();
  EXPECT_TRUE(domain.delete_namespace("main.old"));
  EXPECT_FALSE(domain.delete_namespace("main.old"));
  EXPECT_ERROR(doomed.set("count", 2), NotFound, "main.old");
  EXPECT_ERROR(doomed.set("tree", rows(1)), NotFound);
  EXPECT_ERROR(doomed.increment("count"), NotFound);
  EXPECT_ERROR(tags.push_back(1), ObjectGone);
  EXPECT_EQ(all_keys(), before);
  EXPECT_EQ(domain.namespaces(), Names{"main"});
  EXPECT_EQ(domain.ensure_namespace("main.old").size(), 0U);
}

TEST_P(Domains, DestroyRemovesNothingElse) {
  store->set(GetParam() == "tls" ? "tenure:unrelated" : "unrelated", "text");  // Within its ACL.
  ns.set("tree", rows(2));
  const Names before = all_keys();
  for (const char* name : {"sho", "shop.eu"}) {
    const Domain doomed = Domain::open(store, name);
    doomed.ensure_namespace("main").set("tree", rows(3), Policy::ttl(10min));
    doomed.ensure_namespace("empty");
    doomed.destroy();
    EXPECT_EQ(all_keys(), before);
    EXPECT_EQ(Domain::list(*store), Names{"shop"});
  }
}

TEST_P(Domains, NamespacesWithSimilarNamesStayApart) {
  const Names names{"a", "a.b", "obj", "namespace"};
  for (const std::string& name : names) domain.ensure_namespace(name).set(name, rows(1));
  for (const std::string& name : names) {
    const Namespace space = domain.get_namespace(name);
    EXPECT_EQ(space.names(), Names{name});
    EXPECT_EQ(space.list(name).snapshot(), rows(1));
    space.clear();
  }
}

TEST_P(Domains, AHandleOutlivesItsDomain) {
  ns.set("queue", Array{1});
  const List queue = ns.list("queue");
  close();
  store.reset();
  EXPECT_EQ(queue.push_back(2), 2U);
}

TEST_P(Domains, AReadOnlyStoreReadsAndRefusesWrites) {
  ns.set("tree", rows(2));
  restart("read_only=true");
  EXPECT_ERROR(ns.set("count", 1), StorageError);
  EXPECT_ERROR(ns["tree"].push_back(1), StorageError);
  EXPECT_ERROR(ns.erase("tree"), StorageError);
  EXPECT_EQ(ns.list("tree").snapshot(), rows(2));
  EXPECT_TRUE(is_consistent());
}

TEST_P(Domains, ResolveFindsEveryObjectByItsUri) {
  ns.set("a/b c%", Map{{"x/y", rows(2)}, {7, Array{"seven"}}, {true, Array{"yes"}}});
  const Dict root = ns.dict("a/b c%");
  EXPECT_EQ(root.uri(), "tenure://shop/main/a%2Fb%20c%25");
  EXPECT_TRUE(domain.resolve(root.uri()) == root);
  const Dict row = root.list("x/y").dict(1);
  EXPECT_TRUE(domain.resolve(row.uri()) == row);
  EXPECT_TRUE(domain.resolve(root.uri() + "/x%2Fy/1") == row);
  EXPECT_EQ(domain.resolve(root.uri() + "/7").snapshot(), json(R"(["seven"])"));
  EXPECT_EQ(domain.resolve(root.uri() + "/bool:true").snapshot(), json(R"(["yes"])"));
  root.set("7", Array{"text"});
  EXPECT_EQ(domain.resolve(root.uri() + "/7").snapshot(), json(R"(["text"])"));

  EXPECT_ERROR(domain.resolve(root.uri() + "/absent"), NotFound);
  EXPECT_ERROR(domain.resolve("tenure://shop/main/absent"), NotFound, "absent");
  EXPECT_ERROR(domain.resolve("tenure://shop/absent/name"), NotFound, "absent");
  EXPECT_ERROR(domain.resolve("tenure://other/main/a%2Fb%20c%25"), Error, "other");
}

TEST_P(Domains, AtNamesAPlaceThatMayBeEmpty) {
  domain.at(Uri::parse("main/ada")) = Map{{"cart", Array{}}};
  domain.at(Uri::parse("main/ada/cart")).push_back("tea");
  domain.at(Uri::parse("main/ada/cart/-1")) = "jam";
  domain.at(Uri::parse("tenure://shop/main/ada/seen")) = true;
  EXPECT_EQ(ns["ada"].snapshot(), json(R"({"cart": ["jam"], "seen": true})"));
  EXPECT_FALSE(domain.at(Uri::parse("main/bob")).exists());
  EXPECT_ERROR(domain.at(Uri::parse("absent/ada")), NotFound, "absent");
}

TEST_P(Domains, UrisReadBackAndBadOnesAreRefused) {
  const Uri uri{"shop", "main", "é?#/%", {"a b", "-1"}};
  EXPECT_EQ(Uri::parse(uri.to_string()), uri);
  EXPECT_EQ(Uri::parse("main/ada/0"), (Uri{"", "main", "ada", {"0"}}));
  EXPECT_EQ(Uri::parse("main"), (Uri{"", "main", ""}));
  for (const char* text : {"", "tenure://", "http://shop/main/a", "main/%zz", "main/%4"}) {
    EXPECT_ERROR(Uri::parse(text), InvalidArgument) << text;
  }
}

class MemoryStores : public ObjectTest {};
TENURE_ON_BACKENDS(MemoryStores, "memory");

TEST_P(MemoryStores, HaveSeparateDataAndClocks) {
  const Namespace other = Domain::open("memory:", "shop").ensure_namespace("main");
  other.set("name", 1, Policy::ttl(1h));
  EXPECT_FALSE(ns.contains("name"));
  advance(2h);
  EXPECT_EQ(other.get("name"), 1);
}

}  // namespace
}  // namespace tenure::test
