// Runs the manual's examples, and follows its links.

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <gtest/gtest.h>

#include <fstream>
#include <list>
#include <set>

#include "page.h"
#include "support/process.h"
#include "support/redis_server.h"
#include "support/temp_dir.h"

namespace tenure::test {
namespace {

namespace fs = std::filesystem;

const fs::path programs = TENURE_MANUAL_PROGRAMS;

std::vector<fs::path> pages() {
  const fs::path root = TENURE_SOURCE;
  std::set<fs::path> all = {root / "README.md"};
  for (const fs::path& file : fs::directory_iterator(root / "docs")) {
    if (file.extension() == ".md") all.insert(file);
  }
  return {all.begin(), all.end()};
}

// The words of each line, without those that differ between runs: ids, times and sizes.
std::string steady_part(const std::string& output) {
  std::string steady;
  for (const auto line : absl::StrSplit(output, '\n', absl::SkipEmpty())) {
    std::vector<std::string> words = absl::StrSplit(line, ' ', absl::SkipEmpty());
    for (std::string& word : words) {
      const bool is_measure =
          absl::ascii_isdigit(word[0]) && word.find_first_not_of("0123456789:") != word.npos;
      if (is_measure || word.find('~') != word.npos) word = "*";
    }
    steady += absl::StrJoin(words, " ") + '\n';
  }
  return steady;
}

// A shell in a new directory, with the command on PATH and a Redis as "redis://localhost".
class Terminal {
 public:
  void save(const Block& block) const {
    const fs::path file = directory_ / block.file;
    if (block.language == "cpp") {
      fs::create_symlink(programs / file.stem(), directory_ / file.stem());
      return;
    }
    fs::create_directories(file.parent_path());
    std::ofstream(file) << block.text();
  }

  void type(const std::string& command, const std::string& expected) {
    SCOPED_TRACE(command);
    const std::string line = absl::StrReplaceAll(command, {{"redis://localhost", redis_.url()}});
    const ProcessOptions options = {.environment = {"TENURE_URL", path_},
                                    .directory = directory_.path()};
    if (line.ends_with('&')) {
      Process& job = jobs_.emplace_back(
          std::vector<std::string>{"bash", "-c", "exec " + line.substr(0, line.size() - 1)},
          options);
      ASSERT_TRUE(job.wait_for_output("\n")) << job.err();
      return;
    }
    const ProcessResult result = run({"bash", "-o", "pipefail", "-c", line}, options);
    EXPECT_EQ(result.status, 0) << result.err;
    EXPECT_EQ(steady_part(result.out), steady_part(expected));
  }

 private:
  std::string path_ =
      "PATH=" + fs::path(TENURE_COMMAND).parent_path().string() + ":" + std::getenv("PATH");
  TempDir directory_;
  RedisServer redis_{{.tcp = true}};
  std::list<Process> jobs_;
};

void replay(const Block& session, Terminal& terminal) {
  for (auto line = session.lines.begin(); line != session.lines.end();) {
    ASSERT_TRUE(line->starts_with("$ ")) << *line;
    const std::string command = line++->substr(2);
    std::string expected;
    while (line != session.lines.end() && !line->starts_with("$ ")) expected += *line++ + '\n';
    terminal.type(command, expected);
  }
}

std::string text_of(const fs::path& page) {
  return (std::ostringstream() << std::ifstream(page).rdbuf()).str();
}

std::set<std::string> anchors_of(const fs::path& page) {
  std::set<std::string> anchors;
  for (const auto line : absl::StrSplit(text_of(page), '\n')) {
    if (line.empty() || line[0] != '#') continue;
    std::string anchor;
    for (const char letter : line.substr(line.find(' ') + 1)) {
      if (absl::ascii_isalnum(letter) || letter == '_') anchor += absl::ascii_tolower(letter);
      if (letter == ' ' || letter == '-') anchor += '-';
    }
    anchors.insert(anchor);
  }
  return anchors;
}

class Manual : public ::testing::TestWithParam<fs::path> {
 protected:
  const fs::path& page = GetParam();
  const std::vector<Block> blocks = blocks_of(page);
};

INSTANTIATE_TEST_SUITE_P(Pages, Manual, ::testing::ValuesIn(pages()), [](const auto& page) {
  return absl::StrReplaceAll(page.param.stem().string(), {{"-", "_"}});
});

TEST_P(Manual, ItsCodeAndCommandsDoWhatItSays) {
  TENURE_REQUIRE_REDIS();
  Terminal terminal;
  bool has_fragments = false;
  std::string printed;
  for (const Block& block : blocks) {
    SCOPED_TRACE("line " + std::to_string(block.line));
    if (!block.file.empty()) terminal.save(block);
    if (block.language == "console") replay(block, terminal);
    if (block.language == "cpp" && !block.file.empty()) {
      EXPECT_TRUE(fs::exists(programs / fs::path(block.file).stem())) << "list it in meson.build";
    }
    has_fragments |= block.is_fragment();
    for (const std::string& line : block.lines) {
      EXPECT_FALSE(block.language == "sh" && line.starts_with("tenure ")) << "use a console block";
      const std::pair<std::string, std::string> said = absl::StrSplit(line, "// Prints ");
      if (block.is_fragment() && !said.second.empty()) printed += said.second + '\n';
    }
  }
  if (!has_fragments) return;

  const TempDir directory;
  const ProcessResult result = run({programs / (page.stem().string() + "-fragments")},
                                   {.environment = {"TENURE_URL"}, .directory = directory.path()});
  EXPECT_EQ(result.status, 0) << result.out << result.err;
  const bool is_googletest = result.out.find("[  PASSED  ]") != std::string::npos;
  EXPECT_EQ(is_googletest ? "" : result.out, printed);
}

TEST_P(Manual, ItsLinksLeadSomewhere) {
  std::string prose = text_of(page);
  for (const Block& block : blocks) absl::StrReplaceAll({{block.text(), ""}}, &prose);
  for (size_t at = prose.find("]("); at != std::string::npos; at = prose.find("](", at + 1)) {
    const std::string link = prose.substr(at + 2, prose.find(')', at) - at - 2);
    const std::pair<std::string, std::string> parts = absl::StrSplit(link, '#');
    const fs::path target = parts.first.empty() ? page : page.parent_path() / parts.first;
    EXPECT_TRUE(fs::exists(target)) << link;
    EXPECT_TRUE(parts.second.empty() || anchors_of(target).contains(parts.second)) << link;
  }
}

}  // namespace
}  // namespace tenure::test
