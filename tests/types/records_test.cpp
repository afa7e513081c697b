// Structs that are stored whole or live.

#include <tenure/record.h>
#include <tenure/table.h>

#include "examples/colour.h"
#include "examples/counter.h"
#include "objects/objects.h"
#include "support/counting_store.h"

namespace tenure::test {
namespace {

struct Person {
  std::string name;
  int age = 0;
  Names tags = {};
  TENURE_RECORD(Person, "person", name, age, tags);

  bool operator==(const Person&) const = default;
};

// The same type, as a later program declares it.
struct NewPerson {
  std::string name;
  int age = 0;
  Colour colour = {1, 2, 3};
  Counter visits = {};
  TENURE_RECORD(NewPerson, "person", name, age, colour, visits);
};

struct Team {
  std::vector<Person> members = {};
  size_t places = 2;
  size_t reserved = 0;
  TENURE_RECORD(Team, "team", members, places, reserved);

  void validate() const {
    if (members.size() + reserved > places) throw InvalidArgument("the team is full");
  }
};

struct Employee : Person {};
static_assert(!std::convertible_to<Employee, Value>);

struct Loose {
  Array list = {};
  Map dict = {};
  ValueSet set = {};
  std::optional<Array> maybe = {};
  Value any = {};
  TENURE_RECORD(Loose, "loose", list, dict, set, maybe, any);
};

struct Report {
  int views = 0;
  Frame rows = {};
  SeriesData totals = {Column("total", ColumnType::real)};
  TENURE_RECORD(Report, "report", views, rows, totals);
};

// Storing this does not compile, which is better than storing it unchecked.
struct Hidden {
  int number = 0;
  TENURE_RECORD(Hidden, "hidden", number);

 private:
  [[maybe_unused]] void validate() const {}
};
static_assert(detail::Validated<Hidden> && !detail::Validated<Person>);

class Records : public ObjectTest {
 protected:
  template <class T>
  LiveRecord<T> store_live(std::string_view name, const T& record) {
    ns.set(name, live(record));
    return ns.get(name).as<LiveRecord<T>>();
  }

  // Whichever call of `write` the `rival` comes before, exactly one of the two is refused.
  void expect_one_refused(const std::function<void(const LiveRecord<Team>&)>& write,
                          const std::function<void(const LiveRecord<Team>&)>& rival) {
    int refused = 0;
    const auto attempt = [&](const auto& work, const Namespace& space) {
      try {
        work(space.get("team").as<LiveRecord<Team>>());
      } catch (const InvalidArgument&) {
        ++refused;
      }
    };
    interrupt_each_call(
        [&] {
          refused = 0;
          ns.set("team", live(Team{.members = {ada}}));
        },
        [&](const Domain& other) { attempt(write, other.get_namespace("main")); },
        [&] { attempt(rival, ns); },
        [&] {
          EXPECT_EQ(refused, 1);
          EXPECT_NO_THROW(ns.get("team").as<Team>().validate());
        });
  }

  const Person ada = {"Ada", 36, {"new"}};
};
TENURE_ON_EVERY_BACKEND(Records);

TEST_P(Records, AWholeRecordIsOneScalar) {
  const Person odd = {std::string("\xff\0", 2), -1};
  ns.set("ada", ada, Policy::ttl(10min));
  ns.set("ranks", Map{{ada, odd}});
  EXPECT_EQ(ns.get("ada"), Custom("person", R"({"age":36,"name":"Ada","tags":["new"]})"));
  EXPECT_EQ(ns.get("ada").as<Person>(), ada);
  EXPECT_EQ(ns.dict("ranks").get(ada).as<Person>(), odd);
  EXPECT_ERROR(ns.get("ada").as<Team>(), TypeError, "team", "person");
  EXPECT_THROW(ns.get("ada").as<LiveRecord<Person>>(), TypeError);
  advance(11min);
  EXPECT_FALSE(ns.contains("ada"));
}

TEST_P(Records, OneFieldTakesOneRoundTrip) {
  ns.set("ada", live(ada));
  const auto counting = std::make_shared<CountingStore>(store);
  const auto record = through(counting).get("ada").as<LiveRecord<Person>>();
  EXPECT_EQ(counting->round_trips_of([&] { record.set<&Person::age>(37); }), 1U);
  EXPECT_EQ(counting->round_trips_of([&] { EXPECT_EQ(record.get<&Person::age>(), 37); }), 1U);
}

TEST_P(Records, AContainerFieldIsALiveChild) {
  const auto record = store_live("ada", ada);
  const List tags = record.child<&Person::tags>();
  record.update([](Person& person) { ++person.age; });
  tags.push_back("vip");
  EXPECT_EQ(record.load(), (Person{"Ada", 37, {"new", "vip"}}));
  record.set<&Person::tags>({"old"});
  EXPECT_EQ(record.get<&Person::tags>(), Names{"old"});
  EXPECT_TRUE(is_consistent());
}

TEST_P(Records, FieldsOfPlainContainersAreReadAsData) {
  const Array list = {1, 2};
  const auto record = store_live("loose", Loose{list, {{"a", 1}}, {3, 4}, list, list});
  EXPECT_EQ(record.get<&Loose::list>(), list);
  EXPECT_EQ(record.get<&Loose::dict>(), (Map{{"a", 1}}));
  EXPECT_EQ(record.get<&Loose::set>(), (ValueSet{3, 4}));
  EXPECT_EQ(record.get<&Loose::maybe>(), std::optional(list));
  EXPECT_EQ(record.get<&Loose::any>(), Value(list));

  ns.set("pair", Array{list, list});
  EXPECT_EQ((ns.get("pair").as<std::pair<List, Array>>().second), list);
  EXPECT_EQ(ns.list("pair").get(0).as<std::optional<Array>>(), std::optional(list));
}

TEST_P(Records, AContainerFieldCanBeReadWhileItIsReplaced) {
  Names read;
  interrupt_each_call(
      [&] { ns.set("ada", live(ada)); },
      [&](const Domain& other) {
        read = other.get_namespace("main").get("ada").as<LiveRecord<Person>>().get<&Person::tags>();
      },
      [&] { ns.get("ada").as<LiveRecord<Person>>().set<&Person::tags>({"old"}); },
      [&] { EXPECT_TRUE(read == Names{"new"} || read == Names{"old"}); });
}

TEST_P(Records, AnUpdateLeavesTheLiveRecordsInOtherFieldsAlone) {
  const auto team = store_live("team", Team{});
  const List members = team.unvalidated_child<&Team::members>();
  members.push_back(live(ada));
  const auto member = members.get(0).as<LiveRecord<Person>>();
  team.set<&Team::places>(5);
  member.set<&Person::age>(37);
  EXPECT_EQ(team.load().members.at(0).age, 37);
}

TEST_P(Records, AnUpdateLeavesTheTablesInOtherFieldsAlone) {
  const Frame row = {.columns = {Column("n", ColumnType::integer, {1})}};
  const auto report = store_live("report", Report{.rows = row});
  const Table rows = report.child<&Report::rows>();
  const Series totals = report.child<&Report::totals>();
  rows.append(row);
  report.update([](Report& changed) { ++changed.views; });
  EXPECT_EQ(rows.size(), 2U);
  EXPECT_EQ(totals.size(), 0U);
}

TEST_P(Records, AFieldOfAnotherTypeIsNamed) {
  const auto record = store_live("ada", ada);
  ns["ada"]["age"] = 1.5;
  EXPECT_ERROR(record.get<&Person::age>(), TypeError, R"(at ["age"]: )");
  ns.set("team", marked("team", Map{{"members", Array{record}}}));
  EXPECT_ERROR(ns.get("team").as<Team>(), TypeError, R"(at ["members"][0]["age"]: )");
}

TEST_P(Records, AHandleRefusesANameThatNowHoldsAnotherType) {
  const auto record = store_live("ada", ada);
  ns.set("ada", Map{{"age", 1}});
  EXPECT_THROW(record.get<&Person::age>(), TypeError);
  EXPECT_THROW(record.set<&Person::age>(2), TypeError);
  EXPECT_THROW(record.child<&Person::tags>(), TypeError);
  EXPECT_THROW(record.update([](Person&) {}), TypeError);
  EXPECT_EQ(ns.dict("ada").snapshot(), (Map{{"age", 1}}));
}

TEST_P(Records, TheValidatorRunsBeforeEachWrite) {
  const Team full = {.reserved = 3};
  EXPECT_ERROR(ns.set("team", full), InvalidArgument, "full");
  EXPECT_ERROR(ns.set("team", live(full)), InvalidArgument, "full");
  EXPECT_ERROR(ns.set("team", std::vector{full}), InvalidArgument, "at [0]: the team is full");
  EXPECT_FALSE(ns.contains("team"));

  const auto team = store_live("team", Team{});
  team.set<&Team::reserved>(2);
  EXPECT_THROW(team.set<&Team::places>(1), InvalidArgument);
  EXPECT_THROW(team.set<&Team::members>({ada}), InvalidArgument);
  EXPECT_EQ(team.snapshot(), live(Team{.reserved = 2}));
}

TEST_P(Records, TwoWritesThatAreValidAloneCannotBothPass) {
  const auto shrink = [](const LiveRecord<Team>& team) { team.set<&Team::places>(1); };
  const auto reserve = [](const LiveRecord<Team>& team) { team.set<&Team::reserved>(1); };
  const auto join = [&](const LiveRecord<Team>& team) { team.set<&Team::members>({ada, ada}); };
  expect_one_refused(shrink, reserve);
  expect_one_refused(shrink, join);
  expect_one_refused(join, shrink);
}

TEST_P(Records, AnUpdateKeepsAChangeMadeThroughAChild) {
  interrupt_each_call(
      [&] { ns.set("ada", live(ada)); },
      [&](const Domain& other) {
        const auto record = other.get_namespace("main").get("ada").as<LiveRecord<Person>>();
        record.update([](Person& person) { person.tags.emplace_back("updated"); });
      },
      [&] { ns["ada"]["tags"].push_back("pushed"); },
      [&] { EXPECT_EQ(ns.get("ada").as<Person>().tags, (Names{"new", "pushed", "updated"})); });
}

TEST_P(Records, AConditionComparesAContainerFieldByItsSnapshot) {
  ns.set("ada", live(ada));
  const Dict dict = ns.dict("ada");
  for (const char* key : {"tags", "age", "absent"}) {
    EXPECT_FALSE(dict.change_if({.if_equal = {{key, Array{"old"}}}, .set = {{"age", 1}}}));
  }
  EXPECT_THROW(dict.change_if({.if_equal = {{"tags", dict.get("tags")}}}), TypeError);
  EXPECT_EQ(dict.get("age"), 36);
  EXPECT_TRUE(dict.change_if({.if_equal = {{"tags", Array{"new"}}}, .set = {{"age", 1}}}));
  EXPECT_EQ(dict.get("age"), 1);
}

TEST_P(Records, AnAddedFieldReadsAsItsDefault) {
  EXPECT_EQ(Value(ada).as<NewPerson>().colour, (Colour{1, 2, 3}));
  ns.set("ada", live(ada));
  const auto record = ns.get("ada").as<LiveRecord<NewPerson>>();
  EXPECT_EQ(record.get<&NewPerson::colour>(), (Colour{1, 2, 3}));
  EXPECT_EQ(record.load().colour, (Colour{1, 2, 3}));
  record.child<&NewPerson::visits>().add("home");
  EXPECT_EQ(record.get<&NewPerson::visits>().counts.at("home"), 1);
}

TEST_P(Records, AWriterKeepsTheFieldsThatItDoesNotKnow) {
  const NewPerson newer = {"Ada", 36, {9, 9, 9}, {{{"home", 2}}}};
  const auto expect_kept = [&](const Value& stored) {
    const auto read = stored.as<NewPerson>();
    EXPECT_EQ(read.age, 37);
    EXPECT_EQ(read.colour, newer.colour);
    EXPECT_EQ(read.visits, newer.visits);
  };
  for (const Value& form : {Value(newer), live(newer)}) {
    ns.set("ada", form);
    auto older = ns.get("ada").as<Person>();
    ++older.age;
    ns.set_many({{"whole", older}, {"live", live(older)}, {"team", Team{.members = {older}}}});
    expect_kept(ns.get("whole"));
    expect_kept(ns.get("live"));
    expect_kept(ns.get("team").as<Team>().members[0]);
  }
  const auto record = ns.get("ada").as<LiveRecord<Person>>();
  record.set<&Person::age>(37);
  record.update([](Person& person) { person = {"Eve", person.age}; });
  expect_kept(record);
}

TEST_P(Records, ALiveRecordHasLifetimesAliasesAndLocks) {
  ns.set("people", Array{live(ada)}, Policy::sliding(10min));
  const auto record = ns.get("people").as<std::vector<LiveRecord<Person>>>().at(0);
  ns.set("first", ref(record));
  const auto alias = ns.get("first").as<LiveRecord<Person>>();
  {
    const Lock lock = record.lock();
    in_parallel([&](int) { EXPECT_FALSE(alias.try_lock()); });
  }
  advance(7min);
  alias.set<&Person::age>(37);
  advance(7min);
  EXPECT_EQ(record.get<&Person::age>(), 37);
  advance(11min);
  EXPECT_THROW(record.load(), ObjectGone);
}

}  // namespace
}  // namespace tenure::test
