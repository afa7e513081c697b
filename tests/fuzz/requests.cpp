// The bytes that a client sends: parsed whole and in pieces, then run on a store in memory. The
// first byte sets the size of the pieces.

#include <charconv>

#include "embedded/database.h"
#include "server/pipeline.h"
#include "store/command_generator.h"
#include "support/resp.h"
#include "target.h"

namespace tenure::fuzz {
namespace {

using server::Session;
using test::encode;
using test::Words;

constexpr size_t most_bytes = 1 << 20;
constexpr TimePoint start{std::chrono::years(57)};

struct Parsed {
  std::vector<std::pair<std::string_view, Words>> requests;
  std::string error;

  bool operator==(const Parsed&) const = default;
};

Parsed parse(std::string_view input, size_t piece) {
  Parsed parsed;
  server::RequestParser parser;
  try {
    for (size_t begin = 0, end = 0; end < input.size();) {
      end = std::min(end + piece, input.size());
      for (size_t size = 1; size > 0; begin += size) {
        std::vector<std::string_view> words;
        size = parser.parse(input.substr(begin, end - begin), most_bytes, words);
        require(size <= end - begin && (size > 0 || words.empty()), "a request is taken whole");
        if (size == 0) break;
        parsed.requests.emplace_back(input.substr(begin, size), Words(words.begin(), words.end()));
      }
    }
  } catch (const server::ProtocolError& error) {
    parsed.error = error.what();
  }
  return parsed;
}

bool names_any(const Words& words, std::initializer_list<std::string_view> commands) {
  return std::ranges::find_first_of(words, commands, server::is_word) != words.end();
}

// As in Redis, a few commands may make up to 512 MiB of one number. Larger numbers are refused.
bool asks_for_much(const Words& words) {
  const auto is_large = [](std::string_view word) {
    uint64_t number = 0;
    std::from_chars(word.begin() + (word.starts_with('-') ? 1 : 0), word.end(), number);
    return number > 20'000 && number <= uint64_t{1} << 32U;
  };
  return names_any(words, {"setrange", "setbit", "srandmember", "hrandfield", "zrandmember"}) &&
         std::ranges::any_of(words, is_large);
}

void take_reply(std::string_view& output) {
  const size_t end = output.find_first_of("\r\n");
  require(end != std::string_view::npos && end > 0 && output.substr(end, 2) == "\r\n",
          "a reply starts with one line");
  const std::string_view line = output.substr(0, end);
  output.remove_prefix(end + 2);
  for (const char* foreign :
       {"-ERR std::", "-ERR basic_string", "-ERR vector", "-ERR cannot create"}) {
    require(!line.starts_with(foreign), "the standard library throws nothing");
  }
  if (std::string_view("+-:_,").find(line[0]) != std::string_view::npos) return;
  if (line == "$-1" || line == "*-1") return;
  size_t size = 0;
  require(std::from_chars(line.begin() + 1, line.end(), size).ptr == line.end(), "a size is given");
  if (line[0] == '$' || line[0] == '=') {
    require(size < output.size() && output.substr(size, 2) == "\r\n", "a text has its size");
    output.remove_prefix(size + 2);
    return;
  }
  require(line[0] == '*' || line[0] == '~' || line[0] == '%', "a reply has a known type");
  for (size_t i = 0; i < (line[0] == '%' ? 2 * size : size); ++i) take_reply(output);
}

class Client final : server::Link {
 public:
  explicit Client(server::ServerState& server) : session_(server, *this), pipeline_(session_) {}

  bool is_waiting() const { return session_.state() == Session::State::waiting; }

  void send(std::string_view request, const Words& words) {
    settle();
    if (session_.state() == Session::State::ended) return;
    pipeline_.input.append(request);
    replies_due_ = words.empty() ? 0 : 1;
    pipeline_.run();
    require(pipeline_.input.empty(), "a whole request is run at once");
  }

  // Ends a wait, and checks the reply to the last request.
  void settle() {
    session_.time_out();
    size_t replies = 0;
    for (std::string_view output = session_.out.bytes(); !output.empty(); ++replies) {
      take_reply(output);
    }
    require(replies == std::exchange(replies_due_, 0) || session_.state() == Session::State::ended,
            "a request gets one reply");
    session_.out.truncate(0);
  }

 private:
  void start_timer(Millis timeout) override { require(timeout >= Millis(0), "a wait is forward"); }
  void start_job(std::function<std::string()> /*job*/) override {}
  void resume() override {}
  bool peer_has_left() override { return false; }
  std::string peer_address() override { return "local:0"; }

  Session session_;
  server::Pipeline pipeline_;
  size_t replies_due_ = 0;
};

void run(std::string_view input) {
  const size_t piece = 1 + (take_byte(input) % 64);
  const Parsed parsed = parse(input, input.size());
  require(parse(input, piece) == parsed, "it does not matter how the bytes arrive");

  const auto clock = std::make_shared<ManualClock>(start);
  embedded::Options options;
  options.settings.clock = clock;
  server::ServerState server(std::make_shared<embedded::Database>(options),
                             {.max_request_bytes = most_bytes}, [] {});
  // The second takes over while the first waits, so that it can push what the first waits for.
  Client first(server);
  Client second(server);
  bool has_padded = false;
  for (const auto& [request, words] : parsed.requests) {
    has_padded = has_padded || names_any(words, {"setrange", "setbit"});
    // LCS takes the product of two lengths, as in Redis.
    if (has_padded && names_any(words, {"lcs"})) continue;
    const std::string again = encode(words);
    require(parse(again, again.size()).requests.at(0).second == words, "words are binary-safe");
    if (!asks_for_much(words)) (first.is_waiting() ? second : first).send(request, words);
    clock->advance(Millis(100));
  }
  first.settle();
  second.settle();
}

// Inline, where a mutation need not keep a length right.
std::string typed(std::string_view name, const Words& args) {
  std::string line(name);
  for (const std::string& arg : args) line += " " + (arg.empty() ? "''" : arg);
  return line + "\n";
}

std::vector<std::string> seeds() {
  const std::string long_text(300, 'x');
  std::vector<std::string> inputs{
      "1" + encode({"SET", "k", "a\r\nb"}) + encode({"GET", "k"}) + "*0\r\n*-1\r\n",
      "2SET \"a\\x41\\n\" 'b\\'c' PX 150\r\nKEYS *[a-c]?\\*[^x]\n",
      "2SCAN 0 MATCH a* COUNT 5 TYPE string\n",
      "3HELLO 3 SETNAME me\nCLIENT LIST\nCLIENT SETINFO lib-name x\nINFO all\nCONFIG GET m*\n",
      "3COMMAND INFO get\nCOMMAND GETKEYS mset a 1\nAUTH a b\nSELECT 0\nRESET\nQUIT\n",
      "4WATCH a\nMULTI\nINCRBYFLOAT a 1e308\nBLPOP l 0\nKEYS *\nRANDOMKEY\nFLUSHALL\nEXEC\n",
      "5BLMOVE l m LEFT RIGHT 0.5\nRPUSH l 1 2\nBZPOPMIN z 1e3\nZADD z inf a\nBLMPOP 0 1 l LEFT\n",
      "6TENURE.WAIT l 10\nTENURE.BATCH 0 1 0 '' GET 0 1 k RPUSH 0 2 l a PEXPIREAT 2 2 l 50\n",
      "6TENURE.EXPIRE 10\nTENURE.STATS\n",
      "7SETRANGE s 9000 x\nBITOP NOT t s\n",
      "7SETBIT s 9000 1\nBITPOS s 1 -9223372036854775808 9223372036854775807 BIT\n",
      "8RPUSH l 1 " + long_text + "\nHSET h f " + long_text + "\nZADD z 1 " + long_text +
          "\nSADD s " + long_text + "\nSORT l ALPHA LIMIT 0 -1\nZUNION 2 z s WEIGHTS inf 0\n",
  };
  for (uint64_t seed = 0; seed < 100; ++seed) {
    test::CommandGenerator generator(seed, 4, start);
    std::string& input = inputs.emplace_back(seed % 4 == 0 ? "9HELLO 3\n" : "9");
    while (input.size() < 700) {
      const test::RandomCommand command = generator.next();
      const std::string line = typed(info(command.op).name, command.args);
      if (line.size() < 400) input += line;
    }
  }
  return inputs;
}

}  // namespace

Target requests() { return {run, seeds}; }

}  // namespace tenure::fuzz
