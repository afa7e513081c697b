#include "cli_test.h"

namespace tenure::test {
namespace {

class Commands : public CliBackendTest {
 protected:
  double seconds_left(const std::string& target) const {
    const std::string text = output({"ttl", target});
    EXPECT_EQ(text.size() - text.find('.'), 5) << text;
    return std::stod(text);
  }
};

TEST_P(Commands, ChangeADocumentInPlace) {
  EXPECT_EQ(output({"set", "sessions/ada", R"({"cart": ["tea"]})"}), "");
  output({"push", "sessions/ada/cart", R"("milk")"});
  output({"push", "sessions/ada/cart", "[1,2]", "--front"});
  output({"set", "sessions/ada/seen", "true"});
  output({"set", "sessions/ada/cart/0/-1", "-5"});
  EXPECT_EQ(output({"get", "sessions/ada"}),
            "{\"cart\":[[1,-5],\"tea\",\"milk\"],\"seen\":true}\n");
  EXPECT_EQ(output({"pop", "sessions/ada/cart"}), "\"milk\"\n");
  EXPECT_EQ(output({"pop", "--front", "sessions/ada/cart"}), "[1,-5]\n");
  output({"del", "sessions/ada/cart/0"});
  expect_failure({"pop", "sessions/ada/cart"}, 1, "is empty");
  output({"del", "sessions/ada"});
  expect_failure({"get", "sessions/ada"}, 1);
  expect_failure({"del", "sessions/ada"}, 1);
  expect_failure({"push", "sessions/ada", "1"}, 1);
}

TEST_P(Commands, Count) {
  EXPECT_EQ(output({"incr", "stats/visits", "--ttl", "1h"}), "1\n");
  EXPECT_EQ(output({"incr", "stats/visits", "-3"}), "-2\n");
  EXPECT_NEAR(seconds_left("stats/visits"), 3540, 60);
  output({"set", "stats/pages", "{}"});
  EXPECT_EQ(output({"incr", "stats/pages/home", "9223372036854775807"}), "9223372036854775807\n");
  expect_failure({"incr", "stats/pages/home"}, 2);
  expect_failure({"incr", "stats/pages"}, 2);
}

TEST_P(Commands, ListEachLevel) {
  output({"set", "b/x%2Fy", R"({"k\u001b": [1, {}], "a": 2})"});
  output({"set", "b/set", R"({"$set": [2, 1]})", "--typed"});
  output({"set", "a/n", "1"});
  EXPECT_EQ(output({"ls"}), "a\nb\n");
  EXPECT_EQ(output({"ls", "b"}), "set\nx%2Fy\n");
  EXPECT_EQ(output({"ls", "b/x%2Fy"}), "\"a\"\n\"k\\u001b\"\n");
  EXPECT_EQ(output({"ls", "b/x%2Fy/k%1B"}), "1\n{}\n");
  EXPECT_EQ(output({"ls", "b/set"}), "1\n2\n");
  expect_failure({"ls", "a/n"}, 2, "use get");
  expect_failure({"ls", "c"}, 1);
}

TEST_P(Commands, ShowAndChangeLifetimes) {
  output({"set", "s/a", R"({"cart": [], "n": 1})", "--sliding", "30m"});
  EXPECT_NEAR(seconds_left("s/a/cart"), 1740, 60);
  EXPECT_NEAR(seconds_left("s/a/n"), 1740, 60);
  expect_failure({"expire", "s/a", "1h"}, 2, "sliding");
  expect_failure({"persist", "s/a/cart"}, 2);
  expect_failure({"set", "s/a/n", "2", "--ttl", "1h"}, 2);
  output({"persist", "s/a"});
  EXPECT_EQ(output({"ttl", "s/a"}), "permanent\n");
  output({"expire", "s/a", "1h30m"});
  EXPECT_NEAR(seconds_left("s/a"), 5340, 60);
  output({"expire", "s/a", "1ms"});
  EXPECT_TRUE(eventually([&] { return tenure({"ttl", "s/a"}).status == 1; }));
}

TEST_P(Commands, WhatGetPrintsSetReadsBack) {
  const std::string typed = R"([{"$date":"2027-01-02"},{"$dict":[[1,1.0]]},18446744073709551616])";
  output({"set", "v/typed", "-", "--typed"}, typed);
  EXPECT_EQ(output({"get", "v/typed"}), typed + '\n');

  output({"set", "v/plain", "--file", "-"}, typed);
  EXPECT_EQ(output({"get", "v/plain/0/$date"}), "\"2027-01-02\"\n");
  output({"set", "v/copy", "-", "--typed"}, output({"get", "v/plain"}));
  EXPECT_EQ(output({"get", "v/copy/0/$date"}), "\"2027-01-02\"\n");
}

TEST_P(Commands, KeepDomainsApart) {
  output({"--domain", "shop", "set", "n/x", "1"});
  output({"set", "tenure://default/n/x", "2"});
  EXPECT_EQ(output({"get", "tenure://shop/n/x"}), "1\n");
  EXPECT_EQ(output({"get", "n/x"}), "2\n");
  expect_failure({"get", "tenure://shop/n/x", "--domain", "other"}, 2, "--domain");
}

TEST_P(Commands, CreateANamespaceOnlyToAssignANameInIt) {
  output({"set", "a/n", "1"});
  for (const char* command : {"get", "del", "pop", "ttl", "persist", "incr"}) {
    expect_failure({command, "b/n/key"}, 1);
  }
  EXPECT_EQ(output({"ls"}), "a\n");
}

TENURE_ON_LASTING_BACKENDS(Commands);

}  // namespace
}  // namespace tenure::test
