#include <fstream>

#include "cli_test.h"

namespace tenure::test {
namespace {

using Defaults = CliBackendTest;

TEST_P(Defaults, AreShownAndSetAndReachOnlyNewNames) {
  output({"set", "old/before", "1"});
  output({"defaults", "--ttl", "1h"});
  output({"set", "new/name", "1"});
  EXPECT_EQ(output({"defaults", "sessions", "--sliding", "30m"}),
            "SCOPE      NAME      DEFAULT POLICY\n"
            "namespace  sessions  sliding 30m\n");
  EXPECT_EQ(output({"defaults"}),
            "SCOPE      NAME      DEFAULT POLICY\n"
            "domain     default   ttl 1h\n"
            "namespace  new       ttl 1h\n"
            "namespace  old       permanent\n"
            "namespace  sessions  sliding 30m\n");
  output({"defaults", "old", "--ttl", "90s"});
  output({"set", "old/after", "1"});
  EXPECT_EQ(output({"ttl", "old/before"}), "permanent\n");
  EXPECT_NEAR(std::stod(output({"ttl", "old/after"})), 60, 30);
  EXPECT_EQ(output({"defaults", "new", "--permanent", "--json"}),
            "[\n"
            R"({"configured":null,"default_policy":"permanent","name":"new","scope":"namespace"})"
            "\n]\n");
  expect_failure({"defaults", "missing"}, 1);
}

TEST_P(Defaults, TheCommandThatAMismatchNamesMendsIt) {
  output({"set", "s/a", "1", "--domain", "shop"});
  std::ofstream(directory / "tenure.toml") << "domain = 'shop'\ndefault_policy = 'ttl 1h30m'\n"
                                              "[namespaces.s]\ndefault_policy = 'sliding 5m'\n";
  EXPECT_EQ(output({"defaults"}),
            "SCOPE      NAME  DEFAULT POLICY  THE FILE SAYS\n"
            "domain     shop  permanent       ttl 1h30m\n"
            "namespace  s     permanent       sliding 5m\n");
  const ProcessResult still_wrong = tenure({"defaults", "s", "--ttl", "1s"});
  EXPECT_EQ(still_wrong.status, 0);
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "change the configuration file too", still_wrong.err);

  expect_failure({"set", "s/b", "1"}, 2, "run tenure defaults --ttl 1h30m --domain shop\n");
  output({"defaults", "--ttl", "1h30m", "--domain", "shop"});
  expect_failure({"set", "s/b", "1"}, 2, "run tenure defaults s --sliding 5m --domain shop\n");
  output({"defaults", "s", "--sliding", "5m", "--domain", "shop"});
  output({"set", "s/b", "1"});
}

TENURE_ON_LASTING_BACKENDS(Defaults);

}  // namespace
}  // namespace tenure::test
