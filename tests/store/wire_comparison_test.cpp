// Sends the same requests to Tenure's server and to a real Redis, and compares the bytes that come
// back, in RESP2 and RESP3.

#include <gtest/gtest.h>
#include <tenure/server.h>

#include <set>
#include <sstream>

#include "store/reply_latitude.h"
#include "store/wire_peer.h"
#include "support/redis_server.h"

namespace tenure::test {
namespace {

using Words = std::vector<std::string>;

// These describe the server itself. Commands named TENURE.* are left out too: Redis has none.
const std::set<std::string> incomparable{"COMMAND", "INFO", "TIME"};

// The server's own commands, in the generator's grammar.
constexpr std::array server_rules{
    "BLPOP $L ?$L 0.001|0.001|-1",
    "BRPOP $L ?$L 0.001",
    "BLMOVE $L $L LEFT|RIGHT left|right 0.001",
    "BRPOPLPUSH $L $L 0.001",
    "BLMPOP 0.001 1,$L|2,$L,$L|$n,$L LEFT|RIGHT ?COUNT,$n",
    "BZPOPMIN $Z ?$Z 0.001",
    "BZPOPMAX $Z ?$Z 0.001|1e-3",
    "BZMPOP 0.001 1,$Z|2,$Z,$Z|$n,$Z MIN|MAX ?COUNT,$n",
    "KEYS $g",
    "SCAN 0 ?MATCH,$g ?TYPE,list|TYPE,ZSET|TYPE,no COUNT 100000",
    "DBSIZE",
    "PING ?$e",
    "ECHO $e",
    "UNWATCH",
    "NOSUCH ?$i ?$i",
};

// Requests separated by ';'. One that starts with '>' comes from a second client.
constexpr std::array dialogues{
    "FLUSHALL; RANDOMKEY; SET k v; RANDOMKEY; FLUSHDB junk; FLUSHDB ASYNC; FLUSHALL SYNC; DBSIZE",
    "SELECT 0; SELECT 99; SELECT x; AUTH x; AUTH default x; AUTH nobody x; AUTH a b c",
    "HELLO 4; HELLO x; HELLO 2 junk; HELLO 2 AUTH nobody x",
    "CLIENT GETNAME; CLIENT SETNAME me; CLIENT GETNAME; CLIENT SETNAME; CLIENT ID 1; CLIENT junk",
    "CONFIG GET maxmemory-policy; CONFIG GET nothing; CONFIG GET; CONFIG junk; COMMAND junk",
    "EXEC; DISCARD; MULTI; EXEC; MULTI; MULTI; WATCH k; SET k 1; EXEC; MULTI; INCR k; DISCARD",
    "MULTI; GET; INCR k; EXEC; MULTI; NOSUCH; EXEC; MULTI; INCR k; EXEC now; EXEC; GET k",
    "WATCH k; MULTI; INCR k; EXEC; WATCH k; > INCR k; MULTI; INCR k; EXEC; GET k",
    "WATCH k; > SET k 0; UNWATCH; MULTI; GET k; EXEC; WATCH k; > SET k 0; MULTI; GET k; EXEC",
    "WATCH a; > DEL a; MULTI; EXEC; WATCH a; > SET a 1; > DEL a; MULTI; EXEC",
    "WATCH k; > EXPIRE k 1000; MULTI; EXEC; WATCH k; > FLUSHALL; MULTI; EXEC",
    "SETRANGE k 536870911 ab; SETBIT k 4294967296 1; SETRANGE k 20000 a; LCS k k; DEL k",
    "SET k 1; MULTI; RESET; EXEC; GET none; QUIT",
};

Words words_of(const std::string& line) {
  std::istringstream stream(line);
  return {std::istream_iterator<std::string>(stream), {}};
}

std::string text_of(const Frame& bulk) { return bulk.body.substr(0, bulk.body.size() - 2); }

std::optional<Op> op_named(std::string_view name) {
  const auto found = std::ranges::find(command_table, name, &CommandInfo::name);
  return found == command_table.end() ? std::nullopt : std::optional(found->op);
}

std::string unordered(const Frame& frame, size_t group) {
  Words items;
  for (const Frame& item : frame.items) items.push_back(item.bytes());
  return frame.header + join_sorted(items, group);
}

// The types and counts, without the texts.
std::string shape(const Frame& frame) {
  if (!frame.body.empty() || frame.header[0] == ',') return frame.header.substr(0, 1);
  std::string all = frame.header;
  for (const Frame& item : frame.items) all += shape(item);
  return all;
}

class WireAgreesWithRedis : public ::testing::TestWithParam<int> {
 protected:
  // One client's connections to both servers.
  struct Client {
    WirePeer ours;
    WirePeer theirs;
  };

  void SetUp() override {
    TENURE_REQUIRE_REDIS();
    // Redis looks for timeouts `hz` times a second.
    redis_.emplace(RedisServerOptions{.config = {"hz 500"}});
    server_.emplace(Store::open("memory:"),
                    ServerOptions{.port = std::nullopt, .socket_path = directory_ / "s"});
    client_ = connect();
  }

  std::unique_ptr<Client> connect() {
    std::unique_ptr<Client> client(
        new Client{WirePeer(directory_ / "s"), WirePeer(redis_->socket_path())});
    for (WirePeer* peer : {&client->ours, &client->theirs}) {
      EXPECT_EQ(peer->ask({"HELLO", std::to_string(GetParam())}).header[0],
                GetParam() == 3 ? '%' : '*');
    }
    return client;
  }

  std::string canonical(const std::string& name, Frame frame) const {
    if (frame.header[0] == '-' || frame.header == "+QUEUED\r\n") return frame.bytes();
    if (name == "EXEC" && frame.items.size() == queued_.size()) {
      std::string all = frame.header;
      for (size_t i = 0; i < queued_.size(); ++i) all += canonical(queued_[i], frame.items[i]);
      return all;
    }
    std::optional<Op> op = op_named(name);
    if (name == "KEYS") op = Op::smembers;
    if (name == "SCAN") op = Op::sscan;
    if (!op) return frame.bytes();
    if (picks_at_random(*op)) return shape(frame);
    if (tells_time(*op) && !frame.header.starts_with(":-")) {
      return frame.header[0] + nearest_deadline(*op, std::stoll(frame.header.substr(1)), start_);
    }
    if (scans(*op))
      return frame.header + frame.items.at(0).bytes() +
             unordered(frame.items.at(1), unordered_group(*op));
    if (unordered_group(*op) != 0) return unordered(frame, unordered_group(*op));
    for (Frame& item : frame.items) {
      if (collates(*op) && item.body.starts_with('\0')) item = {"$0\r\n", "\r\n", {}};
    }
    return frame.bytes();
  }

  void compare(Client& client, const Words& words) {
    client.theirs.send(words);
    const Frame ours = client.ours.ask(words);
    const Frame theirs = client.theirs.receive();
    EXPECT_EQ(canonical(words[0], ours), canonical(words[0], theirs))
        << ::testing::PrintToString(words);
    if (theirs.header == "+QUEUED\r\n") {
      queued_.push_back(words[0]);
    } else if (!theirs.header.starts_with("-ERR wrong number")) {
      exercised_.insert(words[0]);
    }
    if (words[0] == "EXEC" || words[0] == "DISCARD" || words[0] == "RESET") queued_.clear();
    if (words[0] == "SPOP") {
      remove_popped(client.ours, words, theirs);
      remove_popped(client.theirs, words, ours);
    }
  }

  static void remove_popped(WirePeer& peer, const Words& spop, const Frame& popped) {
    if (!popped.body.empty()) peer.ask({"SREM", spop[1], text_of(popped)});
    for (const Frame& item : popped.items) remove_popped(peer, spop, item);
  }

  Words random_request() {
    if (generator_.below(8) == 0)
      return generator_.request(server_rules.at(generator_.below(server_rules.size())));
    RandomCommand command = generator_.next();
    command.args.emplace(command.args.begin(), info(command.op).name);
    return command.args;
  }

  void compare_random_transaction() {
    compare(*client_, {"MULTI"});
    for (size_t left = generator_.below(6); left > 0; --left) {
      const Words words = random_request();
      if (words[0] != "SPOP") compare(*client_, words);
    }
    compare(*client_, {generator_.below(8) == 0 ? "DISCARD" : "EXEC"});
  }

  void compare_dialogues() {
    const auto other = connect();
    for (const char* dialogue : dialogues) {
      SCOPED_TRACE(dialogue);
      std::istringstream requests(dialogue);
      for (std::string line; std::getline(requests, line, ';');) {
        const bool is_other = line.starts_with(" >");
        compare(is_other ? *other : *client_, words_of(line.substr(is_other ? 2 : 0)));
      }
    }
  }

  // Each command's entry in COMMAND, under its name in capitals.
  std::map<std::string, Frame> listed_commands() {
    std::map<std::string, Frame> commands;
    for (const Frame& entry : connect()->ours.ask({"COMMAND"}).items) {
      std::string name = text_of(entry.items.at(0));
      for (char& c : name) c = static_cast<char>(std::toupper(c));
      if (!name.starts_with("TENURE.")) commands.emplace(name, entry);
    }
    EXPECT_GT(commands.size(), command_table.size());
    return commands;
  }

  TempDir directory_;
  std::optional<RedisServer> redis_;
  std::optional<Server> server_;
  std::unique_ptr<Client> client_;
  TimePoint start_ = Store::open("memory:")->now();
  CommandGenerator generator_{static_cast<uint64_t>(GetParam()), 8, start_};
  Words queued_;
  std::set<std::string> exercised_;
};

TEST_P(WireAgreesWithRedis, OnEveryCommand) {
  for (int step = 0; step < 6000; ++step) {
    if (generator_.below(20) == 0) {
      compare_random_transaction();
    } else {
      compare(*client_, random_request());
    }
    ASSERT_FALSE(HasFailure()) << "step " << step;
  }
  compare_dialogues();
  for (const auto& [name, entry] : listed_commands()) {
    EXPECT_TRUE(exercised_.contains(name) || incomparable.contains(name)) << name;
  }
}

TEST_P(WireAgreesWithRedis, OnAritiesAndThePlacesOfKeys) {
  for (const auto& [name, ours] : listed_commands()) {
    const Frame theirs = client_->theirs.ask({"COMMAND", "INFO", name}).items.at(0);
    for (const size_t field : {0, 1, 3, 4, 5}) {
      EXPECT_EQ(ours.items.at(field).bytes(), theirs.items.at(field).bytes()) << name;
    }
    const int arity = std::stoi(ours.items[1].header.substr(1));
    for (const int size : {std::abs(arity) - 1, arity + 1}) {
      if (size <= 0) continue;
      Words words(size, "1");
      words[0] = name;
      compare(*client_, words);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Resp, WireAgreesWithRedis, ::testing::Values(2, 3),
                         ::testing::PrintToStringParamName());

}  // namespace
}  // namespace tenure::test
