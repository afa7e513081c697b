// Nothing depends on the locale or the time zone. Turkish has a decimal comma, groups digits, and
// does not pair 'I' with 'i'.

#include <absl/base/config.h>

#include <tenure/server.h>
#include <tenure/standard.h>
#include <tenure/tenure.h>

#include <cctype>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <locale>
#include <sstream>

#include "cli_test.h"
#include "server/wire.h"
#include "support/reply_text.h"

#ifdef ABSL_HAVE_ADDRESS_SANITIZER
#include <sanitizer/lsan_interface.h>
#endif

namespace tenure::test {
namespace {

using namespace std::chrono_literals;

constexpr const char* document =
    R"({"I":1234567.25,"big":12345678901234567890123.5,"count":1234567,)"
    R"("when":{"$datetime":"2027-01-02T00:30:00"}})";

class InTurkish : public CliBackendTest {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists("/usr/share/i18n/locales/tr_TR") &&
        std::getenv("TENURE_REQUIRE_SERVERS") == nullptr) {
      GTEST_SKIP() << "the locales package is not installed";
    }
    CliBackendTest::SetUp();
    static const TempDir locales;
    static const ProcessResult made =
        run({"localedef", "-i", "tr_TR", "-f", "ISO-8859-9", locales / "tr_TR"});
    ASSERT_EQ(made.status, 0) << made.err;
    setenv("LOCPATH", locales.path().c_str(), 1);
    setenv("LC_ALL", "tr_TR", 1);
    setenv("TZ", "<+1345>-13:45", 1);
    tzset();
#ifdef ABSL_HAVE_ADDRESS_SANITIZER
    const __lsan::ScopedDisabler glibc_leaks_copies_of_locpath;
#endif
    std::locale::global(std::locale(""));  // It calls setlocale too.
    ASSERT_EQ((std::ostringstream() << 1234.5).str(), "1.234,5");
    ASSERT_NE(std::tolower('I'), 'i');
  }

  void TearDown() override { leave_turkish(); }

  static void leave_turkish() {
    std::locale::global(std::locale::classic());
    for (const char* variable : {"LOCPATH", "LC_ALL", "TZ"}) unsetenv(variable);
    tzset();
  }
};

TEST_P(InTurkish, AProgramStoresWhatAnyOtherReads) {
  std::ofstream(directory / "tenure.toml")
      << "url = '" << url << "'\n[namespaces.a]\ndefault_policy = 'ttl 1500.5 MINUTES'\n";
  {
    const Domain domain = Domain::open(Config::read(directory / "tenure.toml"));
    const Namespace ns = domain.get_namespace("a");
    EXPECT_EQ(ns.default_policy(), Policy::ttl(1500min + 30s));
    ns.set("b", from_json(document, {.typed = true}));
    EXPECT_EQ((std::ostringstream() << ns["b"].snapshot()).str(), document);
    EXPECT_TRUE(domain.check().empty());
    if (GetParam() == "rocksdb") domain.store()->backup(directory / "backup");
  }
  const std::string line = std::string(document) + '\n';
  EXPECT_EQ(output({"get", "a/b"}), line);
  EXPECT_THAT(output({"ttl", "a/b"}), testing::MatchesRegex("[0-9]{5}\\.[0-9]{3}\n"));

  leave_turkish();
  EXPECT_EQ(Store::open(url)->call(Op::hget, "tenure:{default:a}:raw:b", "str:I")[0].text(),
            "float:1234567.25");
  for (const char* setting : {"LC_ALL=C", "LANG=no_SUCH.locale"}) {
    const ProcessResult result = run(
        {TENURE_COMMAND, "--url", GetParam() == "rocksdb" ? "rocksdb:backup" : url, "get", "a/b"},
        {.environment = {setting}, .directory = directory.path()});
    EXPECT_EQ(result.out + result.err, line);
  }
  for (const auto& file : std::filesystem::recursive_directory_iterator(directory.path())) {
    EXPECT_THAT(
        file.path().filename().string(),
        testing::MatchesRegex("[A-Za-z0-9_-]+(\\.[a-z]+)*(\\.[0-9]{4,}|\\.[0-9]+-[0-9]+)?"));
  }
}

TEST_P(InTurkish, TheStoresNumbersHaveAPointAndNoGroups) {
  const auto store = Store::open(url);
  EXPECT_EQ(outcome(*store, Op::incrbyfloat, "n", "1234567.25"), "'1234567.25'");
  EXPECT_EQ(outcome(*store, Op::incrbyfloat, "n", "1,5"), "-ERR value is not a valid float");
  EXPECT_EQ(outcome(*store, Op::hincrbyfloat, "h", "f", "1234.5"), "'1234.5'");
  EXPECT_EQ(outcome(*store, Op::zadd, "z", "1234.5", "a", "INF", "b"), "2");
  EXPECT_EQ(
      outcome(*store, Op::zrange, "z", "(1234.25", "+INF", "BYSCORE", "LIMIT", 0, 9, "WITHSCORES"),
      "['a', '1234.5', 'b', 'inf']");
  if (GetParam() != "rocksdb") return;

  const Server server(store);
  EXPECT_EQ(Store::open(server.url())->get("n"), "1234567.25");
  Wire client(server.port());
  EXPECT_EQ(client.call({"incrby", "i", "1234567"}), ":1234567");
  EXPECT_EQ(client.call({"ZINCRBY", "z", "0.25", "a"}), "$7 1234.75");
  EXPECT_EQ(client.call({"BLPOP", "none", "0.01"}), "*-1");
  EXPECT_THAT(client.call({"INFO", "CLIENTS"}), testing::HasSubstr("maxclients:10000"));
}

TEST_P(InTurkish, ASysTimeIsTheInstantAndNoOffsetCountsAsUtc) {
  const Namespace ns = Domain::open(url, "default").ensure_namespace("a");
  const std::chrono::sys_seconds instant(1'798'849'800s);
  for (const char* text : {"2027-01-02T00:30:00Z", "2027-01-02T06:15:00+05:45",
                           "2027-01-01T21:00:00-03:30", "2027-01-02T00:30:00"}) {
    ns.set("time", DateTime::parse(text));
    EXPECT_EQ(ns.get("time").as<std::chrono::sys_seconds>().time_since_epoch().count(),
              instant.time_since_epoch().count())
        << text;
  }
  EXPECT_EQ(to_json(instant), R"({"$datetime":"2027-01-02T00:30:00Z"})");
}

TENURE_ON_LASTING_BACKENDS(InTurkish);

}  // namespace
}  // namespace tenure::test
