// Real clients, and the real command.

#include <hiredis/hiredis.h>

#include <fstream>

#include "support/redis_server.h"
#include "wire.h"

namespace tenure::test {
namespace {

using ::testing::HasSubstr;

uint16_t port_of(Process& server) {
  EXPECT_TRUE(server.wait_for_output("\n")) << server.err();
  return static_cast<uint16_t>(std::stoi(server.out().substr(server.out().rfind(':') + 1)));
}

TEST_F(Served, RedisCliAndRedisBenchmarkWork) {
  TENURE_REQUIRE_REDIS();
  const std::string number = std::to_string(port);
  for (const char* version : {"-2", "-3"}) {
    const ProcessResult result =
        run({"redis-cli", version, "-p", number}, {.input = "set k v\nnope\nget k\n"});
    EXPECT_THAT(result.out, ::testing::MatchesRegex("OK\nERR unknown command.*\nv\n"));
  }
  const ProcessResult result = run({"redis-benchmark", "-p", number, "-n", "100", "-c", "2", "-q"});
  EXPECT_EQ(result.status, 0);
  EXPECT_EQ(result.err, "");
}

TEST_F(Served, HiredisWorks) {
  const std::unique_ptr<redisContext, decltype(&redisFree)> context(redisConnect("127.0.0.1", port),
                                                                    redisFree);
  const auto type_of = [&](const char* command) {
    auto* reply = static_cast<redisReply*>(redisCommand(context.get(), command));
    const int type = reply != nullptr ? reply->type : -1;
    freeReplyObject(reply);
    return type;
  };
  EXPECT_EQ(type_of("HSET h f v"), REDIS_REPLY_INTEGER);
  EXPECT_EQ(type_of("NOPE"), REDIS_REPLY_ERROR);
  EXPECT_EQ(type_of("HGETALL h"), REDIS_REPLY_ARRAY);
}

TEST_F(Served, RedisPyWorks) {
  TENURE_REQUIRE_REDIS();
  constexpr const char* script = R"(
import sys, redis
r = redis.Redis(host="127.0.0.1", port=int(sys.argv[1]), client_name="py", decode_responses=True)
try:
    r.execute_command("NOPE")
except redis.ResponseError:
    print("refused")
print(r.pipeline().set("k", 1).incr("k").rpush("q", "a").execute(), r.blpop("q"))
print(r.transaction(lambda p: (p.multi(), p.get("k")), "k"), list(r.scan_iter()))
print(r.info()["role"], r.command()["get"]["arity"], r.client_info()["name"])
)";
  // The system's Python, which is the one that sees the system's packages.
  const ProcessResult result = run({"/usr/bin/python3", "-c", script, std::to_string(port)});
  EXPECT_EQ(result.out, "refused\n[True, 2, 1] ('q', 'a')\n['2'] ['k']\nmaster 2 py\n")
      << result.err;
}

TEST(ServeCommand, KeepsWhatItAcknowledgedThroughAStopOrAKill) {
  const TempDir directory;
  const std::string url = "rocksdb:" + (directory / "data").string() + "?sync=always";
  int count = 0;
  for (const int signal : {SIGTERM, SIGKILL, SIGINT}) {
    Process server(
        {TENURE_COMMAND, "--url", url, "serve", "--port", "0", "--socket", directory / "socket"});
    Wire wire(port_of(server));
    wire.send("INCR n\nINCR n\nINCR n\n");
    for (int i = 0; i < 3; ++i) EXPECT_EQ(wire.reply(), ":" + std::to_string(++count));
    server.signal(signal);
    EXPECT_EQ(server.wait().status, signal == SIGKILL ? 128 + SIGKILL : 0);
  }
}

TEST(ServeCommand, TakesAPasswordFromAFileOrTheEnvironment) {
  const TempDir directory;
  std::ofstream(directory / "password") << "from file\r\n";
  Words command{TENURE_COMMAND, "--url", "memory:", "serve", "--port", "0"};
  Process by_variable(command, {.environment = {"TENURE_PASSWORD=secret"}});
  EXPECT_EQ(Wire(port_of(by_variable)).call({"AUTH", "secret"}), "+OK");
  command.insert(command.end(), {"--password-file", directory / "password"});
  Process by_file(command);
  EXPECT_EQ(Wire(port_of(by_file)).call({"AUTH", "from file"}), "+OK");
}

TEST(ServeCommand, RefusesAnOpenAddressWithoutAPassword) {
  const ProcessResult result =
      run({TENURE_COMMAND, "--url", "memory:", "serve", "--port", "0", "--bind", "0.0.0.0"},
          {.environment = {"TENURE_PASSWORD"}});
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr("a password is needed"));
}

}  // namespace
}  // namespace tenure::test
