#include <tenure/tenure.h>

#include <cstdlib>
#include <fstream>

#include "cli/cli_test.h"
#include "support/errors.h"
#include "support/loopback.h"
#include "support/reply_text.h"

namespace tenure::test {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view whole_file = R"(url = "rocksdb:./data"
domain = "shop"
default_policy = "ttl 1h"
gc_interval = "10m"

[lock]
ttl = "5s"
wait = "0s"

[namespaces.sessions]
default_policy = "sliding 30m"

[namespaces.orders]
)";

class ConfigFile : public CliTest {
 protected:
  void SetUp() override { unsetenv("TENURE_URL"); }

  std::filesystem::path write(std::string_view text, const std::string& name = "tenure.toml") {
    std::filesystem::path path = directory / name;
    create_directories(path.parent_path());
    std::ofstream(path, std::ios::binary) << text;
    return path;
  }

  static std::string error_of(const std::filesystem::path& path) {
    return message_of<Error>([&] { Config::load(path); });
  }
};

TEST_F(ConfigFile, ReadsEverySettingAlsoWithABomAndCrlf) {
  std::string windows = "\xEF\xBB\xBF";
  for (const char c : whole_file) windows += c == '\n' ? "\r\n" : std::string(1, c);
  for (const std::string_view text : {whole_file, std::string_view(windows)}) {
    const Config config = Config::load(write(text));
    EXPECT_EQ(config.url, "rocksdb:" + (directory / "data").string());
    EXPECT_EQ(config.domain, "shop");
    EXPECT_EQ(config.options.default_policy, Policy::ttl(1h));
    EXPECT_EQ(config.options.gc_interval.value_or(1ms).millis(), 10min);
    EXPECT_EQ(config.options.lock.ttl.value_or(1ms).millis(), 5s);
    EXPECT_EQ(config.options.lock.wait, 0s);
    EXPECT_EQ(config.namespaces,
              (decltype(config.namespaces){{"orders", std::nullopt},
                                           {"sessions", Policy::sliding(30min)}}));
  }
}

TEST_F(ConfigFile, OpensTheDomainAndItsNamespacesBesideTheFile) {
  const Domain domain = Domain::open(Config::load(write(whole_file, "a?b&c=%41@#/tenure.toml")));
  EXPECT_EQ(domain.get_namespace("orders").default_policy(), Policy::ttl(1h));
  EXPECT_EQ(domain.get_namespace("sessions").default_policy(), Policy::sliding(30min));
  EXPECT_TRUE(is_directory(directory / "a?b&c=%41@#/data"));
}

TEST_F(ConfigFile, JoinsOnlyRelativePathsToItsDirectory) {
  const std::string here = directory.path().string();
  const auto url_of = [&](const std::string& given) {
    return Config::load(write("url = '" + given + "'")).url;
  };
  for (const char* same : {"memory:name", "rocksdb:/a?sync=always", "rocksdb:///a", "rocksdb:~/a",
                           "redis://u:p@host/0", "redis+unix:u:secret@/socket", "rocksdb:"}) {
    EXPECT_EQ(url_of(same), same);
  }
  EXPECT_EQ(url_of("redis+unix://u:p@r.sock?db=1"), "redis+unix://u:p@" + here + "/r.sock?db=1");
  EXPECT_EQ(
      url_of("rediss://host?tls_ca=ca.pem&timeout=1s&tls_key=/k&tls_cert=../c"),
      "rediss://host?tls_ca=" + here + "/ca.pem&timeout=1s&tls_key=/k&tls_cert=" + here + "/../c");
}

TEST_F(ConfigFile, TheEnvironmentReplacesTheUrlAndNothingElse) {
  setenv("TENURE_URL", "rocksdb:other", 1);
  const Config config = Config::load(write(whole_file));
  EXPECT_EQ(config.url, "rocksdb:other");
  EXPECT_EQ(config.domain, "shop");
  EXPECT_EQ(config.namespaces.size(), 2U);
}

TEST_F(ConfigFile, AMistakeGivesTheLineAndTheCauseButNoPassword) {
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"ulr = 'redis://:hunter2@h'", ":2: unknown key 'ulr'"},
      {"'redis://:hunter2@h' = 1", ":2: unknown key;"},
      {"url = 5", ":2: 'url' must be a store's URL"},
      {"domain = 'redis://:hunter2@h'", ":2: 'domain' must be a name"},
      {"gc_interval = 30", ":2: 'gc_interval' must be a duration"},
      {"gc_interval = '0s'", ":2: 'gc_interval' must be a duration from 1ms"},
      {"[lock]\nwait = 'hunter2'", ":3: 'wait' must be a duration"},
      {"[lock]\nurl = 'redis://:hunter2@h'", ":3: unknown key 'url'"},
      {"namespaces = ['a']", ":2: 'namespaces' must be a table"},
      {"[namespaces.'a b']", ":2: a namespace's name"},
      {"[namespaces.a]\ndefault_policy = 'ttl 30'", ":3: 'default_policy' must be"},
      {"url = redis://:hunter2@h", ":2: not valid TOML"},
      {"url = \"redis://:hunter2@h", ":2: not valid TOML"},
      {"url = \"redis://:a\\hunter2@h\"", ":2: not valid TOML"},
      {"url = 'redis://:a'hunter2@h'", ":2: not valid TOML"},
      {"url = thunter2", ":2: not valid TOML"},
      {"hunter2 = 1\nhunter2 = 2", ":3: not valid TOML"},
  };
  for (const auto& [text, expected] : mistakes) {
    const std::filesystem::path path = write("# A comment.\n" + text + "\n");
    const std::string error = error_of(path);
    ASSERT_PRED_FORMAT2(testing::IsSubstring, path.string() + expected, error);
    for (const char* part : {"hun", "'h'", "\\h"}) {
      EXPECT_PRED_FORMAT2(testing::IsNotSubstring, part, error.substr(path.string().size()));
    }
  }
}

TEST_F(ConfigFile, AMistakeInTheUrlGivesTheLineOnlyIfTheUrlIsTheFiles) {
  const Listener silent;
  const std::string host = "127.0.0.1:" + std::to_string(silent.port());
  const std::filesystem::path path = write("\nurl = 'redis://:hunter2@" + host + "?timout=1s'");
  const auto error_of_opening = [&] {
    return message_of<InvalidArgument>([&] { Domain::open(Config::load(path)); });
  };
  EXPECT_TRUE(error_of_opening().starts_with(path.string() + ":2: URL option 'timout'"));
  expect_failure({"ls"}, 2, "tenure.toml:2: URL option 'timout'");
  expect_failure({"--domain", "other", "set", "a/b", "1"}, 2, "tenure.toml:2: URL option");

  url = "memory:?bad=1";
  expect_failure({"ls"}, 2, "tenure: URL option 'bad'");
  setenv("TENURE_URL", url.c_str(), 1);
  EXPECT_TRUE(error_of_opening().starts_with("URL option 'bad'"));
}

TEST_F(ConfigFile, RefusesWhatIsNotAConfigFile) {
  EXPECT_MENTIONS(error_of(directory / "none"), "No such file");
  EXPECT_MENTIONS(error_of(directory.path()), "Is a directory");
  EXPECT_MENTIONS(error_of(write(std::string(2 << 20, '#'))), "1 MiB");
  EXPECT_MENTIONS(error_of(write("")), "has no 'url'");
}

TEST_F(ConfigFile, TheCommandTakesFlagsThenTheEnvironmentThenTheFile) {
  write(whole_file);
  write("url = 'rocksdb:flagged'", "etc/other.toml");
  output({"set", "sessions/a", "1"});
  const Domain made = Domain::open("rocksdb:" + (directory / "data").string(), "shop");
  EXPECT_EQ(made.get_namespace("sessions").object("a").policy(), Policy::sliding(30min));
  output({"--domain", "other", "set", "sessions/a", "2"});
  EXPECT_EQ(output({"ttl", "tenure://other/sessions/a"}), "permanent\n");

  url = "rocksdb:environment";
  output({"set", "sessions/a", "3"});
  EXPECT_EQ(output({"get", "tenure://shop/sessions/a"}), "3\n");
  EXPECT_EQ(output({"--url", "rocksdb:data", "get", "sessions/a"}), "1\n");
  output({"--config", "etc/other.toml", "lock", "jobs/a", "--", "true"});
  EXPECT_EQ(output({"--url", "rocksdb:etc/flagged", "--domain", "default", "ls"}), "jobs\n");

  expect_failure({"--config", "none.toml", "ls"}, 2, "cannot read none.toml");
  expect_failure({"--config", "tenure.toml", "--url", "memory:", "ls"}, 2, "not both");
}

}  // namespace
}  // namespace tenure::test
