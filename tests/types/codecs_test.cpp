// Scalar and container types that a Codec adds.

#include "examples/colour.h"
#include "examples/counter.h"
#include "objects/objects.h"

namespace {

// A container type that is stored as a list.
struct Trail {
  tenure::Array steps;
};

struct LiveTrail : tenure::TypedHandle<tenure::List> {
  explicit LiveTrail(const tenure::Value& value) : TypedHandle("trail", value) {}
  void add(const tenure::Value& step) const { content().push_back(step); }
};

}  // namespace

template <>
struct tenure::Codec<Trail> {
  static constexpr std::string_view name = "trail";
  static Array encode(const Trail& trail) { return trail.steps; }
  static Trail decode(const Array& steps) { return {steps}; }
};

namespace tenure::test {
namespace {

constexpr Colour teal = {0, 128, 128};

class Codecs : public ObjectTest {};
TENURE_ON_EVERY_BACKEND(Codecs);

TEST_P(Codecs, AScalarIsAValueAKeyAndAMember) {
  ns.set("theme", teal);
  ns.set("names", Map{{teal, "teal"}});
  ns.set("palette", std::set{teal, Colour{}});
  EXPECT_EQ(ns.get("theme").as<Colour>(), teal);
  EXPECT_EQ(ns.dict("names").get(teal), "teal");
  EXPECT_TRUE(ns.set_of("palette").erase(Colour{}));
  EXPECT_EQ(ns.get("palette").as<std::set<Colour>>(), std::set{teal});
}

TEST_P(Codecs, AnotherTypeIsRefusedByName) {
  EXPECT_ERROR(Value("teal").as<Colour>(), TypeError, "colour", "string");
  EXPECT_ERROR(Value(Custom("shade", "abc")).as<Colour>(), TypeError, "colour", "shade");
  ns.set_many({{"dict", Map{}}, {"list", Array{}}, {"other", marked("tally", Map{})}, {"one", 1}});
  EXPECT_ERROR(ns.get("dict").as<LiveCounter>(), TypeError, "counter", "dict");
  EXPECT_ERROR(ns.get("other").as<LiveCounter>(), TypeError, "counter", "tally");
  EXPECT_ERROR(ns.get("other").as<Counter>(), TypeError, "counter", "tally");
  EXPECT_ERROR(ns.get("list").as<LiveTrail>(), TypeError, "trail", "list");
  EXPECT_ERROR(Value(marked("queue", Array{})).as<Trail>(), TypeError, "trail", "queue");
  EXPECT_THROW(ns.get("one").as<LiveCounter>(), TypeError);
  EXPECT_THROW(marked("dict", Map{}), InvalidArgument);
  EXPECT_THROW(marked("tally", Map{{type_key, 1}}), InvalidArgument);
}

TEST_P(Codecs, AContainerTypeIsLiveByNameAndInsideContainers) {
  ns.set("words", Counter{});
  const auto words = ns.get("words").as<LiveCounter>();
  in_parallel([&](int) { words.add(type_key, 2); });
  EXPECT_EQ(words.count(type_key), 8);
  EXPECT_EQ(words.count("absent"), 0);

  ns.set("page", Map{{"words", Counter{{{"a", 1}}}}, {"trail", Trail{{"home"}}}});
  ns["page"]["words"].as<LiveCounter>().add("a");
  ns["page"]["trail"].as<LiveTrail>().add("cart");
  EXPECT_EQ(ns["page"]["words"].as<Counter>().counts.at("a"), 2);
  EXPECT_EQ(ns["page"]["trail"].as<Trail>().steps, (Array{"home", "cart"}));
}

TEST_P(Codecs, AContainerTypeHasLifetimesAliasesAndLocks) {
  ns.set("words", Counter{}, Policy::sliding(10min));
  const auto words = ns.get("words").as<LiveCounter>();
  ns.set("alias", words);
  EXPECT_THROW(ns.erase("words"), ObjectReferenced);
  {
    const Lock lock = words.lock();
    in_parallel([&](int) { EXPECT_FALSE(ns.get("alias").as<LiveCounter>().try_lock()); });
  }
  advance(7min);
  ns.get("alias").as<LiveCounter>().add("a");
  advance(7min);
  EXPECT_EQ(words.count("a"), 1);
  advance(11min);
  EXPECT_THROW(words.add("a"), ObjectGone);
}

TEST_P(Codecs, CodeThatLacksTheTypesListsCopiesPrintsAndExpiresThem) {
  const Counter counter = {{{"a", 1}}};
  ns.set("all", Array{teal, counter, Trail{{1, 2}}}, Policy::ttl(10min));
  EXPECT_EQ(ns.names(), Names{"all"});

  const auto target = Store::open("memory:");
  copy_domain(store, target, "shop");
  const std::string printed =
      to_json(Domain::open(target, "shop").get_namespace("main").object("all").snapshot());
  EXPECT_MENTIONS(printed, "colour", R"({"__type__":"counter","counts":{"a":1}})");
  const auto [colour, words, trail] =
      from_json(printed, {.typed = true}).as<std::tuple<Colour, Counter, Trail>>();
  EXPECT_EQ(colour, teal);
  EXPECT_EQ(words, counter);
  EXPECT_EQ(trail.steps, (Array{1, 2}));

  advance(11min);
  reclaim();
  EXPECT_TRUE(only_bookkeeping_is_left());
}

}  // namespace
}  // namespace tenure::test
