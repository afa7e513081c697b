#include <sys/stat.h>

#include <fstream>
#include <set>
#include <sstream>

#include "cli_test.h"

namespace tenure::test {
namespace {

namespace fs = std::filesystem;

// What tools that hold every number as a double would change.
constexpr const char* numbers =
    R"([2.0,-0.0,1e+17,0.1,9007199254740993,0.10000000000000001,{"$tuple":[3.0]}])";

class ExportCommand : public CliTest {
 protected:
  ExportCommand() {
    url = "rocksdb:data";
    output({"set", "s/numbers", numbers, "--typed", "--domain", "shop"});
  }

  // Runs a line of the shell, in which $0 is the command.
  ProcessResult shell(const std::string& line) const {
    return run({"sh", "-c", line, TENURE_COMMAND},
               {.environment = {"TENURE_URL=" + url}, .directory = directory.path()});
  }

  std::string read(const std::string& name) const {
    std::ostringstream text;
    text << std::ifstream(directory / name).rdbuf();
    return text.str();
  }

  std::set<std::string> files() const {
    std::set<std::string> names;
    for (const auto& file : fs::directory_iterator(directory.path()))
      names.insert(file.path().filename());
    return names;
  }
};

TEST_F(ExportCommand, GoesThroughAFileOrTheStandardStreams) {
  EXPECT_EQ(output({"export", "shop.jsonl", "--domain", "shop"}), "");
  EXPECT_EQ(fs::status(directory / "shop.jsonl").permissions(),
            fs::perms::owner_read | fs::perms::owner_write);
  expect_failure({"import", "shop.jsonl"}, 2, "already has a domain shop");
  const std::string text = output({"export", "--domain", "shop"});
  EXPECT_EQ(output({"import", "--domain", "staging"}, text),
            "imported the domain staging: 1 namespace, 1 name\n");
  const ProcessResult checked = tenure({"import", "shop.jsonl", "--url", "memory:"});
  EXPECT_EQ(checked.out, "imported the domain shop: 1 namespace, 1 name\n");
  EXPECT_EQ(checked.err, "tenure: a memory: store ends with this command, so nothing is kept\n");
  url = "rocksdb:other";
  EXPECT_EQ(output({"import", "shop.jsonl"}), "imported the domain shop: 1 namespace, 1 name\n");
  EXPECT_EQ(output({"get", "s/numbers", "--domain", "shop"}), std::string(numbers) + "\n");
}

TEST_F(ExportCommand, SurvivesJq) {
  if (run({"jq", "--version"}).status != 0) GTEST_SKIP() << "no jq on PATH";
  output({"export", "shop.jsonl", "--domain", "shop"});
  EXPECT_EQ(shell(R"(jq -cS . shop.jsonl | "$0" import --domain back)").err, "");
  EXPECT_EQ(output({"get", "s/numbers", "--domain", "back"}), std::string(numbers) + "\n");
}

TEST_F(ExportCommand, AFailureLeavesTheOlderFileAndNoOther) {
  std::ofstream(directory / "old.jsonl") << "older";
  expect_failure({"export", "old.jsonl", "--domain", "none"}, 1, "no domain none");
  expect_failure({"export", "none/new.jsonl", "--domain", "shop"}, 3,
                 "cannot write to none/new.jsonl");
  output({"set", "s/long", '"' + std::string(5000, 'x') + '"', "--domain", "shop"});
  const ProcessResult limited = shell(R"(ulimit -f 2; "$0" export old.jsonl --domain shop)");
  EXPECT_EQ(limited.status, 3);
  EXPECT_EQ(limited.err, "tenure: cannot write to old.jsonl: File too large\n");
  EXPECT_EQ(read("old.jsonl"), "older");
  EXPECT_EQ(files(), (std::set<std::string>{"data", "old.jsonl"}));
}

TEST_F(ExportCommand, ReplacesWhatALinkLeadsTo) {
  std::ofstream(directory / "old.jsonl") << "older";
  fs::create_symlink("old.jsonl", directory / "latest");
  output({"export", "latest", "--domain", "shop"});
  EXPECT_TRUE(fs::is_symlink(directory / "latest"));
  EXPECT_TRUE(read("old.jsonl").starts_with(R"({"kind":"tenure-export")"));
}

TEST_F(ExportCommand, NoticesAFullDiskAndAClosedPipe) {
  const ProcessResult full = shell(R"("$0" export --domain shop >/dev/full)");
  EXPECT_EQ(full.status, 3);
  EXPECT_EQ(full.err, "tenure: cannot write to standard output: No space left on device\n");
  output({"set", "s/long", "-", "--domain", "shop"}, '"' + std::string(2'000'000, 'x') + '"');
  EXPECT_EQ(shell(R"(("$0" export --domain shop; echo $? >&2) | true)").err,
            "tenure: cannot write to standard output: Broken pipe\n3\n");
}

TEST_F(ExportCommand, ImportNamesTheFileAndTheLine) {
  const std::string text = output({"export", "--domain", "shop"});
  std::ofstream(directory / "cut.jsonl") << text.substr(0, text.size() - 5);
  expect_failure({"import", "cut.jsonl", "--domain", "cut"}, 2,
                 "cut.jsonl, line 4: the export may be cut short");
  expect_failure({"ls", "--domain", "cut"}, 1, "no domain cut");
  url = "rocksdb:other";
  expect_failure({"import", "none.jsonl"}, 2, "cannot read none.jsonl");
  expect_failure({"import", "data"}, 2, "it is a directory");
  std::ofstream(directory / "plain.json") << R"({"cart": ["tea"]})";
  expect_failure({"import", "plain.json"}, 2, "line 1: this is not the first line of an export");
  expect_failure({"import"}, 2, "it is empty");
  EXPECT_FALSE(fs::exists(directory / "other"));
}

TEST_F(ExportCommand, AnImportThatIsInterruptedOrKilledShowsNoDomain) {
  const std::string text = output({"export", "--domain", "shop"});
  ASSERT_EQ(mkfifo((directory / "pipe").c_str(), 0600), 0);
  for (const int signal : {SIGTERM, SIGKILL}) {
    Process importer({TENURE_COMMAND, "import", "pipe", "--domain", "back", "--url", url},
                     {.directory = directory.path()});
    std::ofstream pipe(directory / "pipe");
    // No pipe holds this much, so the importer is past the objects when the write returns.
    pipe << text.substr(0, text.find(R"({"kind":"end")")) << std::string(2'000'000, '\n')
         << std::flush;
    importer.signal(signal);
    pipe.close();
    EXPECT_NE(importer.wait().status, 0);
    expect_failure({"ls", "--domain", "back"}, signal == SIGTERM ? 1 : 3,
                   signal == SIGTERM ? "no domain back" : "incomplete");
  }
  output({"import", "--domain", "back"}, text);
  EXPECT_EQ(output({"ls", "s", "--domain", "back"}), "numbers\n");
}

}  // namespace
}  // namespace tenure::test
