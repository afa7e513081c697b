#include <gmock/gmock.h>

#include <sstream>

#include "cli_test.h"

namespace tenure::test {
namespace {

class Usage : public CliTest {
 protected:
  bool nothing_was_created() const { return std::filesystem::is_empty(directory.path()); }
};

TEST_F(Usage, EveryCommandHasHelpWithAnExample) {
  const std::string overview = output({"--help"});
  // Later versions of CLI11 write their headings in capitals.
  const size_t heading = std::min(overview.find("Subcommands:"), overview.find("SUBCOMMANDS:"));
  std::istringstream lines(overview.substr(heading));
  Words names;
  for (std::string line; std::getline(lines, line) && !line.empty();) {
    if (line.starts_with("  ") && line[2] != ' ')
      names.push_back(line.substr(2, line.find(' ', 2) - 2));
  }
  EXPECT_THAT(names, testing::IsSupersetOf({"set", "ls", "tree", "stats", "defaults", "backup"}));
  for (const std::string& name : names) {
    EXPECT_THAT(output({name, "--help"}),
                testing::ContainsRegex("Example:\ntenure (.* )?" + name + " "));
  }
  EXPECT_TRUE(nothing_was_created());
}

TEST_F(Usage, TheFlagBeatsTheVariableWhichBeatsTheDefault) {
  output({"set", "a/b", "1"});
  url = "rocksdb:variable";
  output({"set", "a/b", "2"});
  output({"--url", "rocksdb:flag", "set", "a/b", "3"});
  EXPECT_EQ(output({"get", "a/b", "--url", "rocksdb:tenure-data?sync=always"}), "1\n");
  EXPECT_EQ(output({"get", "a/b"}), "2\n");
  EXPECT_EQ(output({"get", "a/b", "--url", "rocksdb:flag?read_only=true"}), "3\n");
}

TEST_F(Usage, LookingForWhatIsNotThereCreatesNothing) {
  for (const char* command : {"get", "del", "ls", "pop", "ttl", "persist", "tree"}) {
    expect_failure({command, "a/b"}, 1);
  }
  for (const char* command : {"stats", "defaults"}) expect_failure({command}, 1);
  expect_failure({"ls", "-l"}, 1);
  expect_failure({"expire", "a/b", "1h"}, 1);
  expect_failure({"push", "a/b", "1"}, 1);
  expect_failure({"set", "a/b/c", "1"}, 1);
  EXPECT_TRUE(nothing_was_created());
}

TEST_F(Usage, BadInputNamesItsCauseAndCreatesNothing) {
  expect_failure({}, 2, "a command is needed");
  expect_failure({"sett", "a/b"}, 2, "sett");
  expect_failure({"get"}, 2, "TARGET");
  expect_failure({"get", "a/b", "more"}, 2, "more");
  expect_failure({"del", "a"}, 2, "is a namespace");
  expect_failure({"set", "a/b"}, 2, "VALUE or --file");
  expect_failure({"set", "a/b", "tea"}, 2, "quotes");
  expect_failure({"set", "a/b", "[1,"}, 2, "line 1");
  expect_failure({"set", "a/b", std::string(600, '[')}, 2, "512");
  expect_failure({"set", "a/b", "--file", "missing.json"}, 2, "missing.json: No such file");
  expect_failure({"set", "a/b", "--file", "."}, 2, "Is a directory");
  expect_failure({"set", "a/b", "--file", "/dev/zero"}, 2, "NUL");
  expect_failure({"set", "a/b", "1", "--ttl", "soon"}, 2, "soon");
  expect_failure({"set", "a/b", "1", "--ttl", "0s"}, 2);
  expect_failure({"set", "a/b", "1", "--ttl", "1s", "--sliding", "1s"}, 2, "either");
  expect_failure({"set", "a b/c", "1"}, 2);
  expect_failure({"set", "a/__b__", "1"}, 2);
  expect_failure({"set", "a/b", "1", "--domain", "a b"}, 2);
  expect_failure({"incr", "a/b", "1.5"}, 2, "integer");
  expect_failure({"tree", "a/b", "--depth", "deep"}, 2, "--depth needs a number");
  expect_failure({"defaults", "a/b", "--ttl", "1h"}, 2, "a domain or a namespace");
  expect_failure({"defaults", "--ttl", "1h", "--permanent"}, 2, "one of");
  expect_failure({"defaults", "a", "--ttl", "0s"}, 2);
  expect_failure({"defaults", "--ttl", "1h", "--domain", "a b"}, 2);
  expect_failure({"--url", "mongo:x", "ls"}, 2, "mongo");
  EXPECT_TRUE(nothing_was_created());
}

TEST_F(Usage, EveryCommandReadsAUrlAsTheLibraryDoes) {
  url = " RocksDB:./data\r\n";
  expect_failure({"del", "a/b"}, 1);
  EXPECT_TRUE(is_empty(directory.path()));
  output({"set", "a/b", "1"});
  EXPECT_EQ(output({"get", "a/b"}), "1\n");
  EXPECT_EQ(output({"--url", "rocksdb:./data ", "get", "a/b"}), "1\n");
}

TEST_F(Usage, ACopyToMemoryIsRefusedAndAnyOtherSaysThatWritersMustBeStopped) {
  output({"set", "a/b", "1"});
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "only if the source's writers were stopped",
                      tenure({"copy", "-", "rocksdb:copy"}).err);
  for (const char* target : {"memory:", " Memory:name?max_memory=1GB"}) {
    expect_failure({"copy", "-", target}, 2, "the copy would be lost");
    expect_failure({"--url", target, "copy", "rocksdb:copy", "-"}, 2, "the copy would be lost");
  }
}

TEST_F(Usage, AStoreThatCannotBeReachedIsStatus3) {
  url = "redis+unix:" + (directory / "nobody.sock").string();
  expect_failure({"get", "a/b"}, 3, "nobody.sock");
}

TEST_F(Usage, OutputThatCannotBeWrittenIsStatus3) {
  EXPECT_EQ(run({"sh", "-c", "\"$0\" --url memory: incr a/b >/dev/full", TENURE_COMMAND}).status,
            3);
}

TEST_F(Usage, MessagesHoldNoPasswordsOrTerminalEscapes) {
  const std::string secret_url = "redis+unix://ada:secret@" + (directory / "no.sock").string();
  for (const Words& words : {Words{"--ulr", secret_url, "ls"}, Words{"--ulr=" + secret_url, "ls"},
                             Words{"--url", secret_url, "ls"}}) {
    const ProcessResult result = tenure(words);
    EXPECT_NE(result.status, 0);
    EXPECT_PRED_FORMAT2(testing::IsNotSubstring, "secret", result.err);
  }
  expect_failure({"\x1b[2J\xc2\x9b"
                  "é"},
                 2, R"(\x1b[2J\u009bé)");
}

}  // namespace
}  // namespace tenure::test
