// tree, ls -l and stats.

#include <gmock/gmock.h>
#include <tenure/server.h>
#include <tenure/tenure.h>

#include <map>
#include <regex>
#include <sstream>

#include "cli_test.h"

namespace tenure::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

// The test owns a directory, so on "attached" the command goes through its socket. On "rocksdb" the
// command finds the directory closed.
class Inspecting : public CliBackendTest {
 protected:
  void SetUp() override {
    if (GetParam() == "served") {
      server_.emplace(Store::open("memory:"));
      url = server_->url();
    } else if (GetParam() == "attached") {
      url = "rocksdb:" + (directory / "data").string();
      owner_ = Store::open(url + "?active_expiry=off");
    } else {
      CliBackendTest::SetUp();
    }
  }

  // It reclaims nothing.
  Namespace open(const std::string& name = "s") const {
    return Domain::open(url + "?active_expiry=off", "default").ensure_namespace(name);
  }

  void fill() const {
    const Namespace ns = open();
    const Value both = Value::shared(ValueSet{1, "x"});
    ns.set("ada",
           Map{{"cart", Array{"tea", Map{{"n", 2}}}}, {"p", both}, {"q", both}, {7, nullptr}},
           Policy::sliding(2h));
    ns.set("shelf", Array{std::string(2048, 'x')});
    ns.set("basket", ns["ada"]["cart"].get());
    ns["ada"]["shelf"] = ns.list("shelf");
    ns.set("brief", Array{});
    ns["ada"]["brief"] = ref(ns.list("brief"));
    ns.object("brief").expire_in(1ms);
    ASSERT_TRUE(eventually([&] { return !ns.contains("brief"); }));
  }

  // With the times that move replaced, each by text as long.
  std::string steady(const Words& words) const {
    std::string text =
        std::regex_replace(output(words), std::regex("1h59m(\\d+s)? left"), "1h59m left");
    text = std::regex_replace(text, std::regex(R"(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ)"),
                              "YYYY-MM-DDTHH:MM:SSZ");
    return text;
  }

  Value json(const Words& words) const { return from_json(output(words), {.typed = true}); }

 private:
  std::optional<Server> server_;
  std::shared_ptr<Store> owner_;
};

Value field(const Value& object, const char* name) { return object.as<Map>().at(name); }

TEST_P(Inspecting, TreeDrawsOwnersSharingAndReferences) {
  fill();
  EXPECT_EQ(steady({"tree", "s/ada"}),
            "s/ada: dict of 6  [sliding 2h, 1h59m left]\n"
            "├── 7: null\n"
            "├── brief: gone\n"
            "├── cart: list of 2  <- s/basket\n"
            "│   ├── 0: \"tea\"\n"
            "│   └── 1: dict of 1\n"
            "│       └── n: 2\n"
            "├── p: set of 2\n"
            "│   ├── 1\n"
            "│   └── \"x\"\n"
            "├── q: the same as p\n"
            "└── shelf -> s/shelf: list of 1  [permanent]\n");
  EXPECT_EQ(steady({"tree", "s/basket", "--depth", "1"}),
            "s/basket -> s/ada/cart\n"
            "s/ada: dict of 6  [sliding 2h, 1h59m left]\n"
            "└── cart: list of 2  <- s/basket\n"
            "    ├── 0: \"tea\"\n"
            "    └── 1: dict of 1 ...\n"
            "(... is left out by --depth 1; give a larger number, or all)\n");
  EXPECT_EQ(steady({"tree", "s", "--width", "3", "--entries", "3"}),
            "s: namespace of 3\n"
            "├── ada: dict of 6  [sliding 2h, 1h59m left] ...\n"
            "├── basket -> s/ada/cart: list of 2  [sliding 2h, 1h59m left]\n"
            "└── shelf: list of 1  [permanent]  <- s/ada ...\n"
            "(... is left out by --width 3, --entries 3; give a larger number, or all)\n");
  EXPECT_THAT(output({"tree", "s/shelf"}), HasSubstr("0: string of 2.0 KiB"));

  const Value inner = json({"tree", "s/ada/cart/1/n", "--json"});
  EXPECT_EQ(field(inner, "home"), "s/ada/cart/1");
  EXPECT_EQ(field(field(inner, "owners").as<Array>().at(1), "referrers"), Array{"s/basket"});
  EXPECT_EQ(field(field(inner, "entries").as<Array>().at(0), "value"), 2);
  for (const char* missing : {"t", "s/nobody", "s/ada/none", "s/ada/brief"}) {
    expect_failure({"tree", missing}, 1);
  }
}

TEST_P(Inspecting, TreeStaysShortForDeepWideAndSharedObjects) {
  {
    const Namespace ns = open();
    Value deep = Array{};
    for (int level = 1; level < Value::max_depth; ++level) deep = Array{deep};
    ns.set("deep", deep);
    ns.set("wide", Array(std::vector<Value>(5000, 1)));
    // Drawn in full, it would have 2^16 lines.
    Value twice = Array{};
    for (int level = 0; level < 16; ++level)
      twice = Array(std::vector<Value>(2, Value::shared(twice)));
    ns.set("twice", twice);
  }
  const auto lines = [&](const Words& words) { return std::ranges::count(output(words), '\n'); };
  EXPECT_EQ(lines({"tree", "s/deep"}), 8);
  EXPECT_THAT(output({"tree", "s/wide"}), HasSubstr("├── 19: 1\n└── ... 4980 more\n"));
  EXPECT_EQ(lines({"tree", "s/twice", "--depth", "all"}), 33);
  EXPECT_EQ(std::ranges::count(
                output({"tree", "s/deep", "--json", "--depth", "all", "--entries", "all"}), '{'),
            Value::max_depth);
  std::string bottom = "s/deep";
  for (int level = 1; level < 100; ++level) bottom += "/0";
  EXPECT_THAT(output({"tree", bottom}), HasSubstr("└── ... 92 more owners\n"));
}

TEST_P(Inspecting, TreeSpellsAKeyAlikeAboveAndBelowItsTarget) {
  output({"set", "s/a", R"({"0": [{"": [1]}]})"});
  EXPECT_EQ(output({"tree", "s/a/0/0/"}), output({"tree", "s/a"}));
}

TEST_P(Inspecting, ATreeDeeperThanAnyWriteIsShownInParts) {
  constexpr int levels = 1100;
  const auto id = [](int level) {
    return "~l" + std::string(18, 'A') + std::to_string(level + 1000);
  };
  std::string file;
  const auto add = [&](const Map& line) { file += to_json(line) + "\n"; };
  add({{"kind", "tenure-export"},
       {"version", 1},
       {"domain", "default"},
       {"default_policy", "permanent"},
       {"fence", 0}});
  add({{"kind", "namespace"}, {"namespace", "s"}, {"default_policy", "permanent"}, {"fence", 0}});
  for (int level = 1; level <= levels; ++level) {
    Map line =
        level == 1
            ? Map{{"name", "deep"}, {"policy", "permanent"}}
            : Map{{"owner", id(level - 1)}, {"root", "deep"}, {"root_id", id(1)}, {"depth", level}};
    const Value inner = level == levels ? Value(1) : Value(Map{{"$ref", id(level + 1)}});
    for (const auto& [key, value] : Map{{"kind", "list"},
                                        {"namespace", "s"},
                                        {"id", id(level)},
                                        {"created_at", 0},
                                        {"value", Array{inner}}}) {
      line.insert_or_assign(key, value);
    }
    add(line);
  }
  add({{"kind", "alias"}, {"namespace", "s"}, {"name", "bottom"}, {"target", id(levels)}});
  add({{"kind", "end"}, {"time", 0}});
  output({"import"}, file);

  for (const char* end : {"s/deep", "s/bottom"}) {
    const std::string picture = output({"tree", end, "--depth", "all", "--entries", "all"});
    EXPECT_LT(std::ranges::count(picture, '\n'), Value::max_depth + 10);
    EXPECT_TRUE(picture.ends_with("(... is over 512 levels away; give a TARGET nearer to it)\n"));
  }
  const Value bottom = from_json(output({"ls", "-l", "s", "--json"})).as<Array>()[0];
  const auto home = bottom.as<Map>().at("home").as<std::string>();
  EXPECT_TRUE(home.starts_with("s/" + id(levels - Value::max_depth) + "/0/0"));
  EXPECT_EQ(output({"get", home}), "[1]\n");
  expect_failure({"get", "s/deep"}, 2, "more than 512 levels");
  output({"check"});
}

TEST_P(Inspecting, LongListingsLineUp) {
  {
    const Namespace ns = open();
    ns.set("名前", Map{{"k", Array{1}}, {"1", "é"}, {1, Bytes{std::string(300, 'b')}}});
    ns.set("e\u0301", "tea");
    ns.set("link", ns["名前"]["k"].get());
    open("empty").set_default_policy(Policy::ttl(90s));
  }
  EXPECT_EQ(steady({"ls", "-l", "s"}),
            "NAME  TYPE    SIZE  POLICY     LEFT  UPDATED               VALUE\n"
            "e\u0301     string   3 B  permanent     -  YYYY-MM-DDTHH:MM:SSZ  \"tea\"\n"
            "link  list       1  permanent     -  YYYY-MM-DDTHH:MM:SSZ  -> s/名前/k\n"
            "名前  dict       3  permanent     -  YYYY-MM-DDTHH:MM:SSZ\n");
  EXPECT_EQ(steady({"ls", "--long", "s/名前"}),
            "KEY  TYPE     SIZE  POLICY     LEFT  UPDATED               VALUE\n"
            "1    bytes   300 B  permanent     -  -\n"
            "\"1\"  string    2 B  permanent     -  -                     \"é\"\n"
            "k    list        1  permanent     -  YYYY-MM-DDTHH:MM:SSZ\n");
  EXPECT_EQ(output({"ls", "-l"}),
            "NAMESPACE  NAMES  DEFAULT POLICY\n"
            "empty          0  ttl 1m30s\n"
            "s              3  permanent\n");
  EXPECT_THAT(output({"ls", "-l", "s/e\u0301"}), HasSubstr("\"tea\""));
  expect_failure({"ls", "-l", "s/link/0"}, 2, "use get");
  expect_failure({"ls", "-l", "s/nobody"}, 1);
}

TEST_P(Inspecting, ListingsAreJsonOnRequest) {
  fill();
  open("empty");
  EXPECT_EQ(json({"ls", "s", "--json"}), (Array{"ada", "basket", "shelf"}));
  EXPECT_EQ(json({"ls", "s/ada/p", "--json"}), (Array{1, "x"}));
  EXPECT_EQ(json({"ls", "-l", "empty", "--json"}), Array{});
  EXPECT_EQ(field(json({"ls", "-l", "--json"}).as<Array>().at(1), "size"), 3);
  const Value alias = json({"ls", "-l", "s", "--json"}).as<Array>().at(1);
  EXPECT_EQ(field(alias, "name"), "basket");
  EXPECT_EQ(field(alias, "is_reference"), true);
  EXPECT_EQ(field(alias, "home"), "s/ada/cart");
  EXPECT_EQ(field(alias, "policy"), "sliding 2h");
  EXPECT_NEAR(field(alias, "seconds_left").as<double>(), 7140, 60);
  EXPECT_EQ(field(json({"ls", "-l", "s/ada", "--json"}).as<Array>().at(1), "type"), "gone");
}

TEST_P(Inspecting, EachNameThatLsPrintsIsATarget) {
  const Words names{"100%", "a%2Fb", "a/b", "back\\u202e", "line\u2028", "two words", "名"};
  for (const std::string& name : names) open().set(name, name);
  std::istringstream lines(output({"ls", "s"}));
  Words found;
  for (std::string line; std::getline(lines, line);) {
    found.push_back(json({"get", "s/" + line}).as<std::string>());
  }
  EXPECT_EQ(found, names);
}

TEST_P(Inspecting, StatsTellWhatIsKnownAndChangeNothing) {
  open().set("tree", Array{Map{}, Map{}});
  open().erase("tree");
  const auto files = [&] {
    std::map<std::filesystem::path, std::filesystem::file_time_type> times;
    for (const auto& file : std::filesystem::recursive_directory_iterator(directory.path())) {
      if (GetParam() == "rocksdb") times[file.path()] = file.last_write_time();
    }
    return times;
  };
  const auto files_before = files();
  const Value before = json({"stats", "--json"});
  for (const Words& words : std::vector<Words>{
           {"tree", "s"}, {"ls", "-l"}, {"ls", "-l", "s"}, {"defaults"}, {"check"}}) {
    output(words);
  }
  const Value after = json({"stats", "--json"});
  EXPECT_EQ(files(), files_before);

  const Value store = field(after, "store");
  EXPECT_EQ(field(store, "keys"), field(field(before, "store"), "keys"));
  EXPECT_GT(field(store, "memory").as<int64_t>(), 0);
  EXPECT_EQ(field(store, "disk").is_null(), !url.starts_with("rocksdb:"));
  EXPECT_EQ(field(store, "backlog"), GetParam() == "redis" ? Value() : Value(0));
  EXPECT_EQ(field(field(after, "domain"), "backlog"), 1);
  EXPECT_GT(field(field(after, "domain"), "lag_seconds").as<double>(), 0);
  EXPECT_LT(field(field(after, "domain"), "lag_seconds").as<double>(), 600);
  EXPECT_THAT(output({"stats"}), HasSubstr("\nreclaim backlog  1 tree\n"));
  output({"gc"});
  EXPECT_THAT(output({"stats"}), HasSubstr("\nreclaim backlog  0 trees\nreclaim lag      0s\n"));
}

TEST_P(Inspecting, StatsNeedNoDomainUnlessOneIsNamed) {
  Store::open(url)->set("key", "value");
  EXPECT_THAT(output({"stats"}), HasSubstr("default (not in this store)"));
  EXPECT_EQ(field(field(json({"stats", "--json"}), "store"), "keys"), 1);
  expect_failure({"stats", "--domain", "shop"}, 1, "no domain shop");
}

INSTANTIATE_TEST_SUITE_P(Backends, Inspecting,
                         testing::Values("rocksdb", "attached", "served", "redis"),
                         [](const auto& backend) { return backend.param; });

}  // namespace
}  // namespace tenure::test
