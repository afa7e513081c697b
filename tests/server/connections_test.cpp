#include "support/process.h"
#include "support/temp_dir.h"
#include "wire.h"

namespace tenure::test {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;

std::string repeated(std::string_view text, size_t times) {
  std::string all;
  for (size_t i = 0; i < times; ++i) all += text;
  return all;
}

TEST_F(Served, HalfARequestOrAHugeLengthHoldsNobodyUp) {
  Wire half(port);
  half.send("*2\r\n$4\r\nECHO\r\n$2\r\na");
  const Wire announcer(port);
  announcer.send("*2000000000\r\n$500000000\r\n");
  Wire too_long(port);
  too_long.send("PING\r\n*1\r\n$99999999999\r\n");
  EXPECT_EQ(too_long.reply(), "+PONG");
  EXPECT_EQ(too_long.reply(), "-ERR Protocol error: invalid bulk length");
  EXPECT_EQ(too_long.reply(), "");
  EXPECT_EQ(client.call({"PING"}), "+PONG");
  half.send("b\r\n");
  EXPECT_EQ(half.reply(), "$2 ab");
}

TEST_F(Served, AClientThatDoesNotReadIsPausedUntilItDoes) {
  store->set("big", std::string(1 << 20, 'x'));
  Wire slow(port);
  slow.send(repeated("INCR n\nGET big\n", 100));
  ASSERT_TRUE(eventually([&] { return store->contains("n"); }));
  for (int i = 0; i < 200; ++i) ASSERT_EQ(client.call({"PING"}), "+PONG");
  EXPECT_LT(std::stoi(store->get("n").value_or("")), 50);
  for (int i = 1; i <= 100; ++i) {
    ASSERT_EQ(slow.reply(), ":" + std::to_string(i));
    ASSERT_THAT(slow.reply(), StartsWith("$1048576"));
  }
}

TEST_F(Served, ALongPipelineCanBeSentWholeBeforeAnyReplyIsRead) {
  const std::string text(1000, 'x');
  ASSERT_TRUE(client.send(repeated(encode({"ECHO", text}), 30'000)));
  client.finish_sending();
  for (int i = 0; i < 30'000; ++i) ASSERT_EQ(client.reply(), "$1000 " + text);
  EXPECT_EQ(client.reply(), "");
}

TEST_F(Served, WaitingRequestsAndTransactionsAreBounded) {
  const Server small(store, {.max_request_bytes = 10'000});
  Wire waiter(small.port());
  waiter.send("BLPOP q 0\n" + repeated("PING\n", 4000));
  EXPECT_THAT(waiter.reply(), HasSubstr("too many"));
  Wire queuer(small.port());
  queuer.call({"MULTI"});
  EXPECT_EQ(queuer.call({"SET", "a", std::string(6000, 'x')}), "+QUEUED");
  EXPECT_THAT(queuer.call({"SET", "b", std::string(6000, 'x')}), HasSubstr("too large"));
  EXPECT_THAT(queuer.call({"EXEC"}), StartsWith("-EXECABORT"));
}

TEST_F(Served, AShortRequestCannotAskForAnUnboundedReply) {
  const Server small(store, {.max_request_bytes = 10'000});
  const std::string value(6000, 'x');
  store->set("k", value);
  store->call(Op::hset, "h", "f", value);
  Wire wire(small.port());
  const auto exec = [&](const std::string& lines) {
    wire.send("MULTI\n" + lines + "EXEC\n");
    for (auto left = std::ranges::count(lines, '\n'); left >= 0; --left) wire.reply();
    return wire.reply();
  };
  EXPECT_THAT(wire.call({"MGET", "k", "k"}), StartsWith("*2"));
  EXPECT_THAT(wire.call({"MGET", "k", "k", "k"}), StartsWith("-OOM"));
  EXPECT_THAT(wire.call({"HMGET", "h", "f", "f", "f"}), StartsWith("-OOM"));
  EXPECT_THAT(exec("SET new v\n" + repeated("HGETALL h\n", 3)), StartsWith("-OOM"));
  EXPECT_FALSE(store->contains("new"));
  for (const char* lines : {"GET k\nDBSIZE\n", "COMMAND\n"}) {
    EXPECT_LT(exec(repeated(lines, 50)).size(), 40'000U) << lines;
  }
}

TEST_F(Served, AnInlineCommandBeforeAuthIsBoundedLikeAnyRequest) {
  const Server guarded(store, {.password = "secret"});
  Wire wire(guarded.port());
  wire.send("AUTH " + std::string(20'000, 'x') + "\n");
  EXPECT_THAT(wire.reply(), HasSubstr("too big"));
}

TEST_F(Served, ClientsPastTheLimitAreTurnedAway) {
  const Server small(store, {.max_clients = 1});
  Wire first(small.port());
  EXPECT_EQ(first.call({"PING"}), "+PONG");
  EXPECT_EQ(Wire(small.port()).reply(), "-ERR max number of clients reached");
  EXPECT_EQ(first.call({"QUIT"}), "+OK");
  EXPECT_EQ(Wire(small.port()).call({"PING"}), "+PONG");
}

TEST_F(Served, APasswordGuardsEveryCommand) {
  const Server guarded(store, {.password = "secret"});
  Wire wire(guarded.port());
  EXPECT_THAT(wire.call({"GET", "k"}), StartsWith("-NOAUTH"));
  EXPECT_THAT(wire.call({"TENURE.STATS"}), StartsWith("-NOAUTH"));
  EXPECT_THAT(wire.call({"HELLO", "3"}), StartsWith("-NOAUTH"));
  for (const char* guess : {"", "secre", "secretsecret"}) {
    EXPECT_THAT(wire.call({"AUTH", guess}), StartsWith("-WRONGPASS"));
  }
  wire.send(encode({"AUTH", "secret"}) + encode({"SET", "k", std::string(100'000, 'x')}));
  EXPECT_EQ(wire.reply(), "+OK");
  EXPECT_EQ(wire.reply(), "+OK");
  wire.call({"RESET"});
  EXPECT_THAT(wire.call({"GET", "k"}), StartsWith("-NOAUTH"));
  EXPECT_THAT(wire.call({"HELLO", "2", "AUTH", "default", "secret"}), StartsWith("*16"));
}

TEST_F(Served, TheBodyOfAnHttpPostIsNotRun) {
  client.send("POST / HTTP/1.1\r\nHost: localhost\r\n\r\nSET k v\r\n");
  EXPECT_EQ(client.reply(), "");
  EXPECT_FALSE(store->contains("k"));
}

TEST_F(Served, BadAddressesAreRefused) {
  EXPECT_THROW(Server(store, {.bind = "0.0.0.0"}), InvalidArgument);
  EXPECT_THROW(Server(store, {.bind = "no address"}), InvalidArgument);
  EXPECT_THROW(Server(store, {.port = port}), Unavailable);
  EXPECT_THROW(Server(Store::open(server->url())), InvalidArgument);
}

TEST_F(Served, AStopAnswersAllThatRanAndThenSaysGoodbye) {
  Wire waiter(port);
  waiter.send("BLPOP q 0\n");
  await_info("blocked_clients:1");
  client.send(repeated("INCR n\n", 5000));
  server.reset();
  int answered = 0;
  std::string reply;
  while ((reply = client.reply()).starts_with(':')) ++answered;
  EXPECT_THAT(reply, StartsWith("-GOODBYE"));
  EXPECT_EQ(store->get("n").value_or("0"), std::to_string(answered));
  EXPECT_THAT(waiter.reply(), StartsWith("-GOODBYE"));
}

TEST(Server, AReadOnlyStoreIsServedReadOnly) {
  const Server server(Store::open("memory:?read_only=true"));
  Wire wire(server.port());
  EXPECT_THAT(wire.call({"SET", "k", "v"}), HasSubstr("read-only"));
  EXPECT_EQ(wire.call({"GET", "k"}), "$-1");
}

TEST(Server, ASocketIsPrivateAndNeverTakenFromALiveServer) {
  const TempDir directory;
  const ServerOptions options{.port = std::nullopt, .socket_path = directory / "socket"};
  {
    const Server server(Store::open("memory:"), options);
    using enum std::filesystem::perms;
    EXPECT_EQ(std::filesystem::status(options.socket_path).permissions(), owner_read | owner_write);
    EXPECT_THROW(Server(Store::open("memory:"), options), Unavailable);
    EXPECT_EQ(Store::open(server.url())->increment("n"), 1);
  }
  EXPECT_FALSE(std::filesystem::exists(options.socket_path));
}

}  // namespace
}  // namespace tenure::test
