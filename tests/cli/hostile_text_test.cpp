// Text from arguments and from the store stays text, on a terminal and in the protocol.

#include <tenure/printable.h>
#include <tenure/server.h>
#include <tenure/tenure.h>

#include <algorithm>
#include <sstream>

#include "cli_test.h"
#include "server/wire.h"

namespace tenure::test {
namespace {

using testing::HasSubstr;

// In bytes, since a compiler warns of an unclosed override in a literal.
std::string override_direction() { return {'\xe2', '\x80', '\xae'}; }
std::string hostile_utf8() { return "\x1b[2J\r\nforged\x7f\u009b\u2028" + override_direction(); }
std::string hostile() { return hostile_utf8() + "\x9b\xff"; }

void expect_harmless(const ProcessResult& result) {
  std::string all = result.out + result.err;
  for (const std::string_view line : {"├", "└", "│", "─"}) {
    for (size_t at = 0; (at = all.find(line, at)) != std::string::npos;) all.erase(at, line.size());
  }
  EXPECT_TRUE(std::ranges::all_of(all, [](char c) { return c == '\n' || (c >= ' ' && c <= '~'); }))
      << testing::PrintToString(all);
  EXPECT_THAT(all, testing::Not(HasSubstr("\nforged")));
}

TEST(Printable, EscapesWhatATerminalActsOnAndKeepsEveryScript) {
  EXPECT_EQ(printable(hostile()), R"(\x1b[2J\r\nforged\x7f\u009b\u2028\u202e\x9b\xff)");
  EXPECT_EQ(printable(std::string("\0\t\u061c\u200f\xe2\x81", 9) + "\xa6"),
            R"(\x00\t\u061c\u200f\u2066)");
  // Overlong, a surrogate, and cut short.
  EXPECT_EQ(printable("\xc0\x9b|\xed\xa0\x80|\xe2\x1b|é\xf0\x9f"),
            R"(\xc0\x9b|\xed\xa0\x80|\xe2\x1b|é\xf0\x9f)");
  const std::string ordinary = "Zoë \\ \"שלום\" 名\u00a0👩\u200d🔬";
  EXPECT_EQ(printable(ordinary), ordinary);
}

TEST(Printable, JsonAndProblemsAreSafeAsTheyAre) {
  EXPECT_EQ(to_json(hostile_utf8()), R"("\u001b[2J\r\nforged\u007f\u009b\u2028\u202e")");
  EXPECT_EQ(from_json(to_json(hostile_utf8())), hostile_utf8());
  std::ostringstream text;
  text << Problem{"a/b", "x\ny"};
  EXPECT_EQ(text.str(), R"(a/b: x\ny)");
}

using HostileArguments = CliTest;

TEST_F(HostileArguments, AreEscapedInEveryMessage) {
  url = "memory:";
  const std::string text = hostile();
  for (const Words& words : std::vector<Words>{{text},
                                               {"get", text},
                                               {"get", "a/" + text},
                                               {"set", "a/b", text},
                                               {"set", "a/b", "--file", text},
                                               {"set", "a/b", "1", "--ttl", text},
                                               {"incr", "a/b", text},
                                               {"lock", "a/b", "--", text},
                                               {"serve", "--port", "0", "--bind", text},
                                               {"--config", text, "ls"},
                                               {"--url", "rocksdb:" + text, "ls"},
                                               {"--url", "redis+unix:" + text, "ls"}}) {
    const ProcessResult result = tenure(words);
    EXPECT_NE(result.status, 0);
    EXPECT_EQ(std::ranges::count(result.err, '\n'), 1) << printable(result.err);
    expect_harmless(result);
  }
}

using HostileData = CliBackendTest;

TEST_P(HostileData, IsEscapedInValuesNamesAndFindings) {
  const std::string text = hostile();
  const std::string prefix = "tenure:{default:a}:";
  const auto store = Store::open(url);
  const Namespace ns = Domain::open(store, "default").ensure_namespace("a");
  ns.set("dict", Map{{text, hostile_utf8()}, {hostile_utf8(), text}});
  ns.set("list", Array{hostile_utf8()});
  ns.set("name" + override_direction(), 1);
  EXPECT_EQ(output({"ls", "a"}), "dict\nlist\nname%E2%80%AE\n");
  EXPECT_EQ(from_json(output({"get", "a/dict"}), {.typed = true}), ns["dict"].snapshot());
  for (const char* command : {"get", "ls"}) expect_harmless(tenure({command, "a/dict"}));
  ns.set("nest", Map{{text, Map{{hostile_utf8(), Array{}}}}});
  ns.set("alias" + override_direction(), ns["nest"][text][hostile_utf8()].get());
  for (const std::string target : {"a", "a/dict", "a/nest", "a/alias%E2%80%AE"}) {
    for (const Words& words : std::vector<Words>{{"ls", "-l", target},
                                                 {"ls", "-l", "--json", target},
                                                 {"tree", target},
                                                 {"tree", "--json", target}}) {
      expect_harmless({.out = output(words), .err = ""});
    }
  }
  expect_harmless(tenure({"pop", "a/list"}));

  store->call(Op::hset, prefix + "obj:" + text, "head", text);
  store->call(Op::hset, prefix + "ref:dict", text, text);
  store->call(Op::rpush, prefix + "raw:list", text);
  const ProcessResult findings = tenure({"check"});
  EXPECT_THAT(findings.out, HasSubstr("forged"));
  expect_harmless(findings);
  store->call(Op::sadd, "tenure:{default}:namespaces", text);
  store->call(Op::hset, "tenure:{default:" + text + "}:namespace", "policy", text);
  for (const Words& words : std::vector<Words>{{"ls"},
                                               {"ls", "a"},
                                               {"ls", "-l"},
                                               {"ls", "-l", "a"},
                                               {"tree", "a"},
                                               {"stats"},
                                               {"defaults"},
                                               {"get", "a/list"},
                                               {"del", "a/dict"},
                                               {"check"},
                                               {"gc"}}) {
    expect_harmless(tenure(words));
  }
}

TEST_P(HostileData, IsNeitherAPatternNorAScript) {
  const Domain domain = Domain::open(url, "default");
  const Namespace ns = domain.ensure_namespace("a");
  const Words names{"\"]]) redis.call('FLUSHALL') --", "%s", "*", "?", "[a-z]", "\\", "x", "{x}"};
  for (const std::string& name : names) ns.set(name, Map{{name, Array{name}}});
  EXPECT_EQ(ns.names(), names);

  // A namespace that no call could have made, whose keys as a pattern match those of "a".
  domain.store()->call(Op::sadd, "tenure:{default}:namespaces", "?");
  domain.store()->call(Op::copy, "tenure:{default:a}:namespace", "tenure:{default:?}:namespace");
  tenure({"gc"});
  for (const std::string& name : names) {
    EXPECT_EQ(ns[name].snapshot(), (Map{{name, Array{name}}}));
    EXPECT_TRUE(ns.erase(name));
  }
}

TENURE_ON_LASTING_BACKENDS(HostileData);

TEST(HostileRequests, GetOneReplyEach) {
  const Server server(Store::open("memory:"));
  Wire client(server.port());
  const std::string text = "x\r\n+forged\n+forged\r+forged";
  for (const char* version : {"2", "3"}) {
    client.call({"HELLO", version});
    for (const Words& words : std::vector<Words>{{text, text},
                                                 {"HELLO", version, text},
                                                 {"CLIENT", text},
                                                 {"CLIENT", "SETNAME", text},
                                                 {"CONFIG", text},
                                                 {"COMMAND", text},
                                                 {"EXPIRE", "k", "1", text},
                                                 {"AUTH", text, text}}) {
      const std::string reply = client.call(words);
      EXPECT_TRUE(reply.starts_with('-')) << reply;
      EXPECT_EQ(reply.find_first_of("\r\n"), std::string::npos) << reply;
      ASSERT_EQ(client.call({"PING"}), "+PONG") << reply;
    }
    client.call({"CLIENT", "SETINFO", "lib-name", text});
    for (const Words& words :
         std::vector<Words>{{"CLIENT", "LIST"}, {"CLIENT", "INFO"}, {"INFO", "all", text}}) {
      EXPECT_THAT(client.call(words), testing::Not(HasSubstr("forged")));
    }
  }
}

}  // namespace
}  // namespace tenure::test
