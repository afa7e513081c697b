// The input is: a byte of options | row key, row value, row key, ..., each with its end mark.

#include "rows.h"

#include "embedded/entry.h"
#include "embedded/open.h"
#include "embedded/rocksdb/journal_record.h"
#include "embedded/rocksdb/segment.h"
#include "embedded/word.h"
#include "support/temp_dir.h"

namespace tenure::fuzz {
namespace {

namespace fs = std::filesystem;
using embedded::Word;

constexpr TimePoint start{std::chrono::years(57)};

// Commands for each type, with @ for the key and # for a text too long for a packed value. The
// reads come first.
constexpr std::array<std::pair<std::string_view, std::string_view>, 5> scripts{{
    {"string",
     "GET @,STRLEN @,GETRANGE @ 1 -2,BITCOUNT @,BITPOS @ 0,COPY @ copy,INCR @,SETRANGE @ 1 x,"
     "APPEND @ #,SETBIT @ 99999 1,GET @"},
    {"list",
     "LRANGE @ 0 -1,LINDEX @ -1,LPOS @ a,SORT_RO @ ALPHA,COPY @ copy,LPUSH @ a,RPUSH @ b,"
     "LINSERT @ AFTER a #,LSET @ -1 c,LREM @ 0 a,RPOPLPUSH @ @,LTRIM @ 1 -1,LPOP @ 9"},
    {"hash",
     "HGETALL @,HGET @ a,HSCAN @ 0,HRANDFIELD @ 3,COPY @ copy,HINCRBY @ a 1,HSET @ b #,HDEL @ a b,"
     "HGETALL @"},
    {"set",
     "SMEMBERS @,SISMEMBER @ a,SSCAN @ 0,SINTER @ @,SRANDMEMBER @ 3,SUNIONSTORE copy @,SADD @ #,"
     "SREM @ a,SMOVE @ copy b,SPOP @ 9"},
    {"zset",
     "ZRANGE @ 0 -1 WITHSCORES,ZRANK @ a,ZCOUNT @ 1 2,ZRANGEBYLEX @ [a +,ZUNION 2 @ @,COPY @ copy,"
     "ZINCRBY @ 1 a,ZADD @ 1 #,ZRANK @ b,ZREMRANGEBYSCORE @ 2 3,ZREM @ a,ZPOPMAX @ 9"},
}};

void run_script(Store& store, std::string_view key, std::string_view script) {
  static const std::string long_text(5000, 'x');
  while (!script.empty()) {
    std::string_view words = take_part(script, ',');
    const CommandInfo& command =
        *std::ranges::find(command_table, take_part(words, ' '), &CommandInfo::name);
    if (store.settings().read_only && command.effect != CommandInfo::Effect::reads) return;
    std::vector<std::string_view> args;
    while (!words.empty()) {
      args.push_back(take_part(words, ' '));
      if (args.back() == "@" || args.back() == "#") {
        args.back() = args.back() == "@" ? key : std::string_view(long_text);
      }
    }
    unless<Corruption, InvalidArgument, TypeError>(
        [&] { return store.call(command.op, args).size(); });
  }
}

void use(Store& store, ManualClock& clock) {
  for (const std::string& key : store.scan("", "*", 1000).keys) {
    const Replies type = store.call(Op::type, key);
    store.ttl(key);
    for (const auto& [name, script] : scripts) {
      if (name == type[0].text()) run_script(store, key, script);
    }
  }
  if (store.settings().read_only) return;
  clock.advance(std::chrono::hours(1));
  store.expire_step(1000);
  for (const std::string& key : store.scan("", "*", 1000).keys) {
    store.erase(key);
    require(!store.contains(key), "a damaged key can be erased");
  }
}

const fs::path& empty_store() {
  static const test::TempDir directory;
  if (fs::is_empty(directory.path())) {
    embedded::open({.settings = {}, .directory = directory.path(), .name = {}});
  }
  return directory.path();
}

void plant(const embedded::Options& options, std::string_view rows) {
  embedded::JournalRecord record;
  while (!rows.empty()) {
    const std::string_view key = take_part(rows, end_mark);
    const std::string_view value = take_part(rows, end_mark);
    if (!key.empty()) record.put(key, value);
  }
  fs::copy(empty_store(), options.directory, fs::copy_options::recursive);
  const embedded::Directory directory(options, embedded::Files::system());
  embedded::Segment segment(directory, 1, embedded::Segment::size_to_hold(record.bytes().size()));
  segment.append(embedded::Segment::Frame(record.bytes()));
  segment.seal();
}

void run(std::string_view input) {
  const unsigned choices = take_byte(input);
  const test::TempDir directory;
  const auto clock = std::make_shared<ManualClock>(start);
  embedded::Options options{
      .settings = {.clock = clock}, .directory = directory.path(), .name = {}};
  plant(options, input);
  options.settings.read_only = (choices & 1U) != 0;
  options.max_memory = (choices & 2U) != 0 ? 1 << 20 : 0;
  const auto store = unless<Corruption>([&] { return embedded::open(options); });
  if (store) use(**store, *clock);
}

std::string word(auto number) { return std::string(Word(number).text()); }

std::string row(const std::string& key, const std::string& value) {
  return key + end_mark + value + end_mark;
}

std::vector<std::string> seeds() {
  using enum embedded::Type;
  const auto head = [](embedded::Type type, unsigned flags, const std::string& rest) {
    return row("hk", static_cast<char>(static_cast<unsigned>(type) | flags) + rest);
  };
  const std::string id = word(uint64_t{7}) + word(uint64_t{1});
  const auto element = [&](const std::string& name, const std::string& value) {
    return row("l" + id + name, value);
  };
  const std::string soon = word((start + Millis(1000)).time_since_epoch().count());
  const uint64_t middle = uint64_t{1} << 63U;
  std::vector<std::string> inputs;
  for (const std::string& rows : {
           head(string, 0x10, soon + "12"),
           head(list, 0, "\1a\1b"),
           head(hash, 0, "\1a\0011\1b\0012"),
           head(set, 0, "\1a\1b"),
           head(sorted_set, 0, "\1a\10" + word(1.0) + "\1b\10" + word(2.0)),
           head(string, 0x20, id) + element(word(uint64_t{0}), "ab") +
               element(word(uint64_t{2}), "c"),
           head(list, 0x30, soon + id) + element(word(middle), "a") +
               element(word(middle + 9), "b"),
           head(hash, 0x20, id) + element("a", "1") + element("b", "2"),
           head(set, 0x20, id) + element("a", "") + element("b", ""),
           head(sorted_set, 0x20, id) + element("a", word(1.0)) + element("b", word(2.0)),
           // Faults: a member twice, scores out of order, positions and ids at the ends.
           head(set, 0, "\1a\1a"),
           head(hash, 0, "\1a\0011\1a\0012"),
           head(sorted_set, 0, "\1a\10" + word(3.0) + "\1b\10" + word(2.0) + "\1a\10" + word(1.0)),
           head(list, 0x20, id) + element(word(uint64_t{0}), "a") + element(word(UINT64_MAX), "b"),
           head(list, 0x20, word(uint64_t{7}) + word(UINT64_MAX)),
           head(string, 0x10, word(INT64_MIN + 1)),
           head(string, 0x10, word(INT64_MAX - 1)),
       }) {
    inputs.push_back(static_cast<char>('0' + (inputs.size() % 2 * 2)) + rows);
  }
  inputs.push_back("1" + inputs.back().substr(1));
  return inputs;
}

}  // namespace

Target rows() { return {run, seeds}; }

}  // namespace tenure::fuzz
