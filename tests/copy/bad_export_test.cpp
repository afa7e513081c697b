// Exports that were saved another way, cut short or edited.

#include <tenure/json_lines.h>

#include <sstream>

#include "copy/shop.h"
#include "support/backend.h"

namespace tenure::test {
namespace {

// An id is abbreviated: ~lA stands for ~lAAAAAAAAAAAAAAAAAAAAAA.
constexpr std::string_view sample =
    R"({"kind":"tenure-export","version":1,"domain":"shop","default_policy":"permanent","fence":0}
{"kind":"namespace","namespace":"n","default_policy":"ttl:1000","fence":7}
{"kind":"scalar","namespace":"n","name":"x","policy":"permanent","created_at":1,"value":41}
{"kind":"dict","namespace":"n","name":"d","id":"~dD","policy":"permanent","created_at":2,"value":{"a":{"$ref":"~lA"}}}
{"kind":"more","namespace":"n","name":"d","id":"~dD","value":[[1,"one"]]}
{"kind":"list","namespace":"n","id":"~lA","owner":"~dD","root":"d","root_id":"~dD","depth":2,"created_at":3,"value":["tea"]}
{"kind":"list","namespace":"n","name":"l","id":"~lL","policy":"permanent","created_at":4,"value":[{"$ref":"~dD"}]}
{"kind":"set","namespace":"n","id":"~sS","policy":"permanent","created_at":5,"value":[1,2]}
{"kind":"alias","namespace":"n","name":"s","target":"~sS"}
{"kind":"lease","namespace":"n","policy":"leased:5","expires_at":9000000000000}
{"kind":"scalar","namespace":"n","name":"y","policy":"leased:5","expires_at":9000000000000,"created_at":6,"value":null}
{"kind":"end","time":10,"lines":12}
)";

std::string replaced(std::string_view text, std::string_view old, std::string_view with) {
  std::string result(text);
  for (size_t at = 0; (at = result.find(old, at)) != std::string::npos; at += with.size()) {
    result.replace(at, old.size(), with);
  }
  return result;
}

class EditedExport : public BackendTest {
 protected:
  void import_text(std::string_view abbreviated) const {
    std::string text(abbreviated);
    for (const std::string id : {"~dD", "~lA", "~lL", "~sS", "~lZ"}) {
      text = replaced(text, id + '"', id + std::string(21, id.back()) + '"');
    }
    std::istringstream in(text);
    import_domain(store, in, {.input_name = "shop.jsonl"});
  }

  template <class Expected = InvalidArgument>
  void expect_refused(std::string_view text, const std::string& message) const {
    try {
      import_text(text);
      ADD_FAILURE() << "it was imported, but should give: " << message;
      Domain::open(store, "shop").destroy();
    } catch (const Expected& error) {
      EXPECT_PRED_FORMAT2(testing::IsSubstring, "shop.jsonl, line ", error.what());
      EXPECT_PRED_FORMAT2(testing::IsSubstring, message, error.what());
    }
    EXPECT_EQ(all_keys(), std::vector<std::string>{}) << message;
  }

  template <class Expected = InvalidArgument>
  void expect_refused(std::string_view old, std::string_view with,
                      const std::string& message) const {
    expect_refused<Expected>(replaced(sample, old, with), message);
  }
};

TEST_P(EditedExport, IsReadHoweverItWasSaved) {
  const std::string text(sample);
  for (const std::string& saved :
       {text, "\xef\xbb\xbf" + text, replaced(text, "\n", "\r\n"),
        "\n" + replaced(text, "\n", "\n \r\n"), text.substr(0, text.size() - 1),
        replaced(text, ",\"", ", \""), replaced(text, ",\"lines\":12", "")}) {
    import_text(saved);
    const Domain shop = Domain::open(store, "shop");
    const Namespace ns = shop.get_namespace("n");
    EXPECT_EQ(ns.names(), (std::vector<std::string>{"d", "l", "s", "x", "y"}));
    EXPECT_EQ(to_json(ns.list("l").snapshot()), R"([{"$dict":[[1,"one"],["a",["tea"]]]}])");
    EXPECT_EQ(shop.check(), std::vector<Problem>{});
    shop.destroy();
  }
}

TEST_P(EditedExport, IsRefusedWhereverItIsCut) {
  for (size_t size = 100; size < sample.size() - 1; size += 31) {
    expect_refused(sample.substr(0, size), "cut short");
  }
  expect_refused(sample.substr(0, sample.find(R"({"kind":"end")")),
                 "line 11: the export is cut short");
  expect_refused("", "it is empty");
  expect_refused("\"lines\":12", "\"lines\":13", "line 12: the export had 13 lines");
  expect_refused(std::string(sample).append(sample), "line 13: the export has ended");
}

TEST_P(EditedExport, IsRefusedIfItIsNoExportOfThisVersion) {
  expect_refused("\"version\":1", "\"version\":2,\"new\":1", "line 1: the export has version 2");
  expect_refused("[1]\n", "not the first line");
  expect_refused(std::string(100'000, '['), "not the first line");
  expect_refused("{\n  \"kind\": \"tenure-export\"\n}\n", "jq -c");
  expect_refused(std::string("\xff\xfe{\0\"\0", 6), "UTF-16");
}

TEST_P(EditedExport, ABadLineIsNamedWithItsCause) {
  expect_refused(":41}", ":4 1}", "line 3: bad JSON at column");
  expect_refused(":41}", ":[41]}", "line 3: \"[41]\" is not a scalar");
  expect_refused(":41}", R"(:{"$date":"soon"}})", "line 3: ");
  expect_refused(":41}", R"(:{"$integer":"9223372036854775808"}})", "not a valid $integer");
  expect_refused(":41}", ":41,\"expires\":5}", "line 3: the field \"expires\" does not belong");
  expect_refused(":41}", ":41,\"expires_at\":5}", "line 3: the policy permanent cannot have");
  expect_refused(",\"value\":41", "", "line 3: the field \"value\" is missing");
  expect_refused("\"x\"", "\"~x\"", "line 3: the object name");
  expect_refused<LimitExceeded>("\"x\"", '"' + std::string(1025, 'x') + '"',
                                "line 3: the object name");
  expect_refused("ttl:1000", "ttl:9000000000000", "line 2: \"ttl:9000000000000\" is not a policy");
  expect_refused("ttl:1000", "until:1000", "line 2: a default policy");
  expect_refused("\"n\",\"name\":\"x\"", "\"m\",\"name\":\"x\"",
                 "line 3: no earlier line has the namespace");
  expect_refused("\"set\"", "\"list\"", "line 8: the id of a list");
  expect_refused("\"alias\"", "\"link\"", "line 9: a line of the kind \"link\"");
  expect_refused("[1,2]", R"([{"$ref":"~dD"}])", "line 8: ");
  expect_refused("[[1,\"one\"]]", "[[1]]", "line 5: a dict's value");
  expect_refused("\"depth\":2", "\"depth\":1", "line 6: an owned container cannot be at depth 1");
}

TEST_P(EditedExport, WhatIsRepeatedIsRefused) {
  expect_refused("\"name\":\"y\"", "\"name\":\"x\"", "line 11: an earlier line has the same name");
  expect_refused("\"name\":\"l\"", "\"name\":\"d\"", "line 7: an earlier line has the same name");
  expect_refused("\"name\":\"s\"", "\"name\":\"x\"", "line 9: an earlier line has the same name");
  expect_refused("~lL", "~lA", "line 7: an earlier line has the same id");
  expect_refused("[1,2]", "[1,1]", "line 8: it repeats");
  expect_refused("[[1,", "[[\"a\",", "line 5: it repeats");
}

TEST_P(EditedExport, ReferencesThatBreakARuleAreRefused) {
  expect_refused(R"({"$ref":"~dD"})", R"({"$ref":"~lZ"})", "line 7: it refers to ~lZZ");
  expect_refused(R"("target":"~sS")", R"("target":"~lZ")", "line 9: it refers to ~lZZ");
  expect_refused(R"("target":"~sS")", R"("target":"~dD")",
                 "line 8: it has no name, no owner and no alias");
  expect_refused(R"({"$ref":"~lA"})", "1", "line 6: its owner");
  expect_refused(R"("owner":"~dD")", R"("owner":"~lL")", "line 6: its owner");
  expect_refused(R"("root":"d")", R"("root":"l")", "line 4: it refers to ~lAA");
  expect_refused("\"depth\":2", "\"depth\":3", "line 4: it owns ~lAA");
  expect_refused(R"("d","id":"~dD","value")", R"("l","id":"~lL","value")", "line 5: ");
  expect_refused("leased:5\",\"expires_at\":9000000000000}",
                 "leased:6\",\"expires_at\":9000000000000}", "line 11: its lease is missing");
  expect_refused("[\"tea\"]", R"([{"$ref":"~lL"}])", "a cycle of references");
  expect_refused("[\"tea\"]", R"([{"$ref":"~lA"}])", "a cycle of references");
}

TENURE_ON_EVERY_BACKEND(EditedExport);

}  // namespace
}  // namespace tenure::test
