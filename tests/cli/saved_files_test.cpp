// JSON and TOML as editors and word processors save them.

#include <tenure/tenure.h>

#include <fstream>

#include "cli_test.h"
#include "support/reply_text.h"

namespace tenure::test {
namespace {

using testing::IsSubstring;
using Cases = std::vector<std::pair<std::string, std::string>>;

std::string with_line_ends(std::string_view text, const std::string& end) {
  std::string changed;
  for (const char c : text) changed += c == '\n' ? end : std::string(1, c);
  return changed;
}

std::string utf16(std::string_view ascii) {
  std::string wide;
  for (const char c : ascii) wide += {c, '\0'};
  return wide;
}

// `text` has no final newline.
std::vector<std::string> harmless_forms(const std::string& text) {
  return {text, text + "\n\n \t\n", "\ufeff" + with_line_ends(text + '\n', "\r\n")};
}

class SavedFiles : public CliTest {
 protected:
  std::filesystem::path write(const std::string& name, const std::string& text) const {
    create_directories((directory / name).parent_path());
    std::ofstream(directory / name, std::ios::binary) << text;
    return directory / name;
  }
};

TEST_F(SavedFiles, JsonReadsTheSameFromAFileAndFromStandardInput) {
  for (const std::string& text : harmless_forms("{\n \"名\": \"“Zoë” 🍵\",\n \"שם\": 1.5\n}")) {
    write("мои данные.json", text);
    output({"set", "a/файл", "--file", "мои данные.json"});
    output({"set", "a/入力", "-"}, text);
    for (const char* name : {"a/файл", "a/入力"}) {
      EXPECT_EQ(output({"get", name}), "{\"שם\":1.5,\"名\":\"“Zoë” 🍵\"}\n");
    }
  }
  EXPECT_EQ(output({"ls", "a"}), "файл\n入力\n");
}

TEST_F(SavedFiles, BadJsonNamesTheFileTheLineAndWhatToDo) {
  for (const auto& [text, advice] :
       Cases{{"[\n\"caf\xe9\"]", "save it as UTF-8"},
             {"[\n“tea”]", "at \"“tea”]\"; replace curly quotes"},
             {"[\n\u00a0 1]", R"(at "\u00a0 1]"; replace the no-break)"},
             {"[\n\"C:\\Users\"]", "write a backslash twice"},
             {"[\n\"“a”\", x]", "at \"x]\"\n"}}) {
    write("in.json", text);
    const ProcessResult result = tenure({"set", "a/b", "--file", "in.json"});
    EXPECT_EQ(result.status, 2);
    EXPECT_PRED_FORMAT2(IsSubstring, "tenure: in.json: JSON at line 2", result.err);
    EXPECT_PRED_FORMAT2(IsSubstring, advice, result.err);
  }
  const std::string error = tenure({"set", "a/b", "-"}, "\xff\xfe" + utf16("[1]")).err;
  EXPECT_PRED_FORMAT2(IsSubstring, "tenure: standard input: JSON at line 1", error);
  EXPECT_PRED_FORMAT2(IsSubstring, "UTF-8, not UTF-16", error);
  EXPECT_FALSE(exists(directory / "tenure-data"));
}

TEST_F(SavedFiles, TomlReadsTheSameByEveryWay) {
  for (const std::string& text : harmless_forms("# “Ü”\nurl = \"rocksdb:数据\"\ndomain = 'shop'")) {
    const Config config = Config::read(write("tenure.toml", text));
    EXPECT_EQ(config.url, "rocksdb:" + (directory / "数据").string());
    EXPECT_EQ(config.domain, "shop");
    write("настройки.toml", text);
    output({"incr", "a/b"});
    output({"--config", "настройки.toml", "incr", "a/b"});
  }
  EXPECT_EQ(output({"--url", "rocksdb:数据", "get", "tenure://shop/a/b"}), "6\n");
}

TEST_F(SavedFiles, BadTomlNamesTheFileTheLineAndWhatToDo) {
  for (const auto& [text, advice] :
       Cases{{"# caf\xe9\n", "save it as UTF-8"},
             {"\xff\xfe" + utf16("url = 'memory:'\r\n"), "save it as UTF-8"},
             {utf16("url = 'memory:'\r\n"), "save it as UTF-8"},
             {"url = “memory:”", "replace curly quotes"},
             {"url\u00a0= 'memory:'", "replace the no-break"},
             {"# Shop\rurl = 'memory:'\r", "LF or CRLF"},
             {R"(url = "rocksdb:C:\Users\ada")", "write a backslash twice"},
             {R"(url = "rocksdb:.\temp\new")", "write paths with '/'"},
             {R"(url = 'rocksdb:C:\data')", "has a Windows path"},
             {R"(url = 'rocksdb:.\data')", "has a Windows path"},
             {"url = 'rocksdb:C:/data'", "has a Windows path"},
             {"domain = 'заказы'", "ASCII letters"}}) {
    const std::filesystem::path path = write("tenure.toml", text);
    const ProcessResult result = tenure({"set", "a/b", "1"});
    EXPECT_EQ(result.status, 2);
    EXPECT_PRED_FORMAT2(IsSubstring, "tenure: tenure.toml:1: ", result.err);
    EXPECT_PRED_FORMAT2(IsSubstring, advice, result.err);
    EXPECT_PRED_FORMAT2(IsSubstring, advice,
                        message_of<InvalidArgument>([&] { Config::read(path).open_store(); }));
  }
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(directory.path()), {}), 1);
}

TEST_F(SavedFiles, ABackslashInAPathWorksWhenItIsMeant) {
  expect_failure({"--url", R"(rocksdb:a\b)", "incr", "a/b"}, 2, "has a Windows path");
  output({"--url", "rocksdb:a%5Cb", "incr", "a/b"});
  EXPECT_EQ(output({"--url", "rocksdb:" + (directory / R"(a\b)").string(), "get", "a/b"}), "1\n");
}

TEST_F(SavedFiles, APasswordInUtf16IsRefused) {
  write("password", "\xff\xfe" + utf16("secret\r\n"));
  // The URL is bad too, so that no server is left running if the password is taken.
  expect_failure({"--url", "none:", "serve", "--port", "0", "--password-file", "password"}, 2,
                 "password has a NUL byte; save it as UTF-8");
}

}  // namespace
}  // namespace tenure::test
