#include "store/command_generator.h"

#include <map>
#include <ranges>

namespace tenure::test {
namespace {

// Each command's arguments, as terms separated by spaces. A term is alternatives separated by '|',
// each of them words separated by ','. After '?' it is optional, and after '*' it repeats. A word
// that starts with '$' is a placeholder: see CommandGenerator::fill.
const std::map<Op, std::string_view>& grammar() {
  // clang-format off
  static const std::map<Op, std::string_view> rules{
      {Op::del, "$K ?$K"}, {Op::unlink, "$K"}, {Op::exists, "$K ?$K ?$K"}, {Op::type, "$K"},
      {Op::rename, "$K,$K|$T,$T|$H,$H|$L,$L|$S,$S|$Z,$Z"}, {Op::renamenx, "$K,$K|$L,$L|$H,$H"},
      {Op::expire, "$K $t ?NX|XX|GT|LT ?xx|gt"}, {Op::pexpire, "$K $p ?NX|XX|GT|LT"},
      {Op::expireat, "$K $a ?NX|XX|GT|LT"}, {Op::pexpireat, "$K $b ?NX|XX|GT|LT"},
      {Op::persist, "$K"}, {Op::ttl, "$K"}, {Op::pttl, "$K"}, {Op::expiretime, "$K"},
      {Op::pexpiretime, "$K"}, {Op::touch, "$K ?$K"},
      {Op::copy, "$K,$K|$T,$T|$H,$H|$L,$L|$S,$S|$Z,$Z ?DB,0|DB,99 ?REPLACE"},
      {Op::sort, "$L|$S|$Z ?LIMIT,$n,$n ?GET,#|GET,#,get,none ?ASC|DESC "
                 "ASC|ALPHA|ALPHA,BY,none,STORE,$L|STORE,$L|ALPHA,STORE,$L"},
      {Op::sort_ro, "$L|$S|$Z ?ALPHA|ALPHA|STORE,$L ?LIMIT,$n,$n ?GET,# ?desc"},

      {Op::get, "$T"},
      {Op::set, "$T $v ?NX|XX|nx|NX,XX ?GET ?EX,$t|px,$p|EXAT,$a|PXAT,$b|KEEPTTL|KEEPTTL,EX,$t"},
      {Op::setnx, "$T $v"}, {Op::getdel, "$T"},
      {Op::getex, "$T ?EX,$t|PX,$p|EXAT,$a|PXAT,$b|PERSIST|PERSIST,EX,$t"},
      {Op::mget, "$T ?$K ?$T"}, {Op::mset, "$T $v ?$T,$v"}, {Op::append, "$T $v"},
      {Op::strlen, "$T"}, {Op::getrange, "$T $i $i"}, {Op::incr, "$T"}, {Op::decr, "$T"},
      {Op::incrby, "$T $N"}, {Op::decrby, "$T $N"}, {Op::setex, "$T $t $v"},
      {Op::psetex, "$T $p $v"}, {Op::getset, "$T $v"}, {Op::msetnx, "$T $v ?$T,$v"},
      {Op::setrange, "$T $o $v"}, {Op::substr, "$T $i $i"}, {Op::incrbyfloat, "$T $f"},
      {Op::lcs, "$T $T ?LEN|IDX|IDX|IDX,LEN ?MINMATCHLEN,$n ?WITHMATCHLEN"},

      {Op::setbit, "$T $o 0|1|1|$n"}, {Op::getbit, "$T $o"},
      {Op::bitcount, "$T ?$i,$i|$i,$i,BIT|$i,$i,byte"},
      {Op::bitpos, "$T 0|1|$n ?$i|$i,$i|$i,$i,BIT|$i,$i,byte"},
      {Op::bitop, "AND|or|XOR|NOT $T $T ?$T"},

      {Op::hget, "$H $e"}, {Op::hmget, "$H *$e"}, {Op::hset, "$H *$e,$v"},
      {Op::hsetnx, "$H $e $v"}, {Op::hdel, "$H *$e"}, {Op::hexists, "$H $e"}, {Op::hlen, "$H"},
      {Op::hgetall, "$H"}, {Op::hkeys, "$H"}, {Op::hvals, "$H"}, {Op::hincrby, "$H $e $N"},
      {Op::hscan, "$H 0 ?MATCH,$g COUNT 100000"}, {Op::hmset, "$H *$e,$v"}, {Op::hstrlen, "$H $e"},
      {Op::hincrbyfloat, "$H $e $f"}, {Op::hrandfield, "$H ?$n|-5|$n,WITHVALUES"},

      {Op::lpush, "$L *$e"}, {Op::rpush, "$L *$e"}, {Op::lpop, "$L ?$n"}, {Op::rpop, "$L ?$n"},
      {Op::llen, "$L"}, {Op::lindex, "$L $i"}, {Op::lset, "$L $i $v"}, {Op::lrange, "$L $i $i"},
      {Op::ltrim, "$L $i,$i|$n,-1|0,-3"}, {Op::lrem, "$L $i|0|1|-1 $e"},
      {Op::linsert, "$L BEFORE|after $e $e"},
      {Op::lpos, "$L $e ?RANK,$n|RANK,-2 ?COUNT,$n ?MAXLEN,$i"},
      {Op::lmove, "$L $L LEFT|RIGHT left|right"}, {Op::rpoplpush, "$L $L"},
      {Op::lmpop, "1,$L|2,$L,$L|3,$L,$L,$L|$n,$L LEFT|right ?COUNT,$n"},
      {Op::lpushx, "$L *$e"}, {Op::rpushx, "$L *$e"},

      {Op::sadd, "$S *$e"}, {Op::srem, "$S *$e"}, {Op::scard, "$S"}, {Op::sismember, "$S $e"},
      {Op::smismember, "$S *$e"}, {Op::smembers, "$S"}, {Op::spop, "$S ?$n"},
      {Op::srandmember, "$S ?$n|-5"}, {Op::smove, "$S $S $e"},
      {Op::sscan, "$S 0 ?MATCH,$g COUNT 100000"}, {Op::sunion, "$S ?$S ?$S"},
      {Op::sinter, "$S ?$S ?$S"}, {Op::sdiff, "$S ?$S ?$S"}, {Op::sunionstore, "$S $S ?$S"},
      {Op::sinterstore, "$S $S ?$S"}, {Op::sdiffstore, "$S $S ?$S"},
      {Op::sintercard, "1,$S|2,$S,$S|$n,$S ?LIMIT,$n"},

      {Op::zadd, "$Z ?NX|XX ?GT|lt ?CH *$s,$e|INCR,$s,$e"}, {Op::zrem, "$Z *$e"},
      {Op::zcard, "$Z"}, {Op::zscore, "$Z $e"}, {Op::zincrby, "$Z $s $e"},
      {Op::zcount, "$Z $r $r"}, {Op::zrank, "$Z $e"},
      {Op::zrange, "$Z $i,$i|$i,$i|$r,$r,BYSCORE|$r,$r,BYSCORE,LIMIT,$n,$n|0,1,LIMIT,0,1 ?REV "
                   "?WITHSCORES"},
      {Op::zrangebyscore, "$Z $r $r ?WITHSCORES ?LIMIT,$n,$n"}, {Op::zremrangebyscore, "$Z $r $r"},
      {Op::zpopmin, "$Z ?$n"}, {Op::zpopmax, "$Z ?$n"}, {Op::zscan, "$Z 0 ?MATCH,$g COUNT 100000"},
      {Op::zmpop, "1,$Z|2,$Z,$Z|$n,$Z MIN|max ?COUNT,$n"}, {Op::zmscore, "$Z *$e"},
      {Op::zrandmember, "$Z ?$n|-5|$n,WITHSCORES"}, {Op::zrevrank, "$Z $e"},
      {Op::zlexcount, "$X $l $l"}, {Op::zrevrange, "$Z $i $i ?WITHSCORES|WITHSCORES|REV|BYSCORE"},
      {Op::zrevrangebyscore, "$Z $r $r ?WITHSCORES ?LIMIT,$n,$n"},
      {Op::zrangebylex, "$X $l $l ?LIMIT,$n,$n|WITHSCORES"},
      {Op::zrevrangebylex, "$X $l $l ?LIMIT,$n,$n"},
      {Op::zrangestore, "$Z $Z,$i,$i|$Z,$r,$r,BYSCORE|$X,$l,$l,BYLEX ?REV ?LIMIT,$n,$n|WITHSCORES"},
      {Op::zremrangebyrank, "$Z $i $i"}, {Op::zremrangebylex, "$X $l $l"},
      {Op::zunion, "$U ?$W|WEIGHTS,0,-1 ?$A ?WITHSCORES"},
      {Op::zinter, "$U ?$W|WEIGHTS,0,-1 ?$A ?WITHSCORES"}, {Op::zdiff, "$U ?WITHSCORES|$A"},
      {Op::zintercard, "$U ?LIMIT,$n|WITHSCORES"}, {Op::zunionstore, "$Z $U ?$W ?$A|WITHSCORES"},
      {Op::zinterstore, "$Z $U ?$W ?$A"}, {Op::zdiffstore, "$Z $U"},
  };
  // clang-format on
  return rules;
}

// Placeholders that stand for a term.
const std::map<std::string_view, std::string_view> abbreviations{
    {"$U", "1,$Z|2,$Z,$Z|2,$Z,$Z|2,$S,$Z|3,$Z,$S,$Z|$n,$Z"},
    {"$W", "WEIGHTS,2,0.5|weights,inf,1|WEIGHTS,0.1,3,7"},
    {"$A", "AGGREGATE,SUM|AGGREGATE,min|AGGREGATE,MAX"},
};

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (const auto part : std::views::split(text, separator)) {
    parts.emplace_back(part.begin(), part.end());
  }
  return parts;
}

}  // namespace

RandomCommand CommandGenerator::next() {
  // Extra insertions keep the collections from staying empty.
  static const std::vector<RandomCommand> fills{{Op::hset, {"$H", "$e,$v"}},
                                                {Op::rpush, {"$L", "$e"}},
                                                {Op::sadd, {"$S", "$e"}},
                                                {Op::zadd, {"$Z", "$s,$e"}},
                                                {Op::zadd, {"$X", "0,$e"}}};
  if (below(10) == 0) {
    const RandomCommand& rule = fills[below(fills.size())];
    RandomCommand command{rule.op, {}};
    expand(rule.args[0], command.args);
    for (size_t i = below(scale_); i <= scale_; ++i) expand(rule.args[1], command.args);
    return command;
  }
  const Op op = command_table[below(command_table.size())].op;
  return {op, arguments(grammar().at(op))};
}

std::vector<std::string> CommandGenerator::request(std::string_view rule) {
  const std::string_view name = rule.substr(0, rule.find(' '));
  std::vector<std::string> words = arguments(rule.substr(name.size()));
  words.emplace(words.begin(), name);
  return words;
}

std::vector<std::string> CommandGenerator::arguments(std::string_view rule) {
  std::vector<std::string> args;
  for (const std::string_view term : split(rule, ' ')) {
    if (!term.empty()) expand(term, args);
  }
  if (below(16) == 0 && !args.empty()) damage(args);
  return args;
}

void CommandGenerator::expand(std::string_view term, std::vector<std::string>& args) {
  size_t times = 1;
  if (term.starts_with('?')) times = below(5) < 2 ? 1 : 0;
  if (term.starts_with('*')) times = 1 + below(3);
  if (term.starts_with('?') || term.starts_with('*')) term.remove_prefix(1);
  const std::vector<std::string_view> alternatives = split(term, '|');
  const std::string_view chosen = alternatives[below(alternatives.size())];
  for (; times > 0; --times) {
    for (const std::string_view word : split(chosen, ',')) {
      if (abbreviations.contains(word)) {
        expand(abbreviations.at(word), args);
      } else {
        args.push_back(word.starts_with('$') ? fill(word[1]) : std::string(word));
      }
    }
  }
}

void CommandGenerator::damage(std::vector<std::string>& args) {
  const std::string junk = one_of({"junk", "", "1x", "nan", "--1"});
  const size_t way = below(3);
  if (way == 0) args.pop_back();
  if (way == 1) args.push_back(junk);
  if (way != 2) return;
  std::string& arg = args[below(args.size())];
  if (!arg.starts_with('X')) arg = junk;
}

std::string CommandGenerator::fill(char placeholder) {
  switch (placeholder) {
    case 'K':
      return any_key();
    case 'e':
      return element();
    case 'v':
      return below(2) == 0 ? element() : fill('N');
    case 'i':
      return index();
    case 'n':
      return one_of({"0", "1", "1", "2", "3", "7", "-1"});
    case 'N':
      if (below(4) != 0) return index();
      return one_of({"9223372036854775807", "-9223372036854775808", "9007199254740993",
                     "9223372036854775808", "007", "+1", "-0", " 1", "1.0"});
    case 's':
      return score();
    case 'r':
      return one_of({"", "", "("}) + (below(4) == 0 ? one_of({"-inf", "+inf"}) : score());
    case 'X':
      // Ranges of names are defined only where all scores are equal, as they stay in these keys.
      return one_of({"X0", "X1"});
    case 'l':
      return below(3) == 0 ? one_of({"-", "+", "-", "+", "e"})
                           : one_of({"[", "("}).append(element());
    case 'o':
      return below(8) == 0 ? one_of({"-1", "4294967296", "9000"})
                           : std::to_string(below(scale_ * 8));
    case 'f':
      return below(4) == 0 ? one_of({"1e30", "-1e-20", "0x10", "1e5000", " 1", "-0.1"}) : score();
    case 'g':
      return one_of({"*", "1*", "e?", "*[0-3]", "[^e]*", "e\\1"});
    case 't':
      return time(1, {});
    case 'p':
      return time(1000, {});
    case 'a':
      return time(1, start_);
    case 'b':
      return time(1000, start_);
    default:
      return key(placeholder);
  }
}

// Keys are named for the type that they mostly hold: text, hash, list, set or sorted set.
std::string CommandGenerator::key(char type) {
  return below(20) == 0 ? any_key() : type + std::to_string(below(3));
}

std::string CommandGenerator::any_key() {
  const std::string type = one_of({"T", "H", "L", "S", "Z"});
  return type + std::to_string(below(3));
}

std::string CommandGenerator::element() {
  const size_t number = below(scale_);
  const size_t shape = below(40);
  if (shape == 0) return {"\0\r\n\xff", number % 5};
  if (shape == 1) return std::string(number % 4 * scale_ * 5, 'x').append("long");
  return (shape < 20 ? "e" : "") + std::to_string(number);
}

std::string CommandGenerator::index() {
  if (below(30) == 0) return one_of({"2147483648", "-2147483649"});
  const size_t reach = below(2) == 0 ? 4 : scale_;
  return std::to_string(static_cast<int64_t>(below(2 * reach)) - static_cast<int64_t>(reach));
}

std::string CommandGenerator::score() {
  if (below(8) == 0) return one_of({"inf", "-inf", "1e3", "0.1", "-2.5e-7", "1798872000123"});
  const std::string whole = std::to_string(below(scale_));
  return whole + one_of({"", "", ".5", ".25"});
}

std::string CommandGenerator::time(int64_t units_per_second, TimePoint origin) {
  if (below(8) == 0) return one_of({"0", "-1", "soon", "-9223372036854775809"});
  if (units_per_second == 1 && below(16) == 0) return "9223372036854775807";
  const auto ahead = deadline_spacing * static_cast<int64_t>(1 + below(3'000'000));
  const auto seconds = std::chrono::floor<std::chrono::seconds>(origin.time_since_epoch() + ahead);
  return std::to_string(seconds.count() * units_per_second);
}

std::string CommandGenerator::one_of(std::initializer_list<const char*> choices) {
  return std::data(choices)[below(choices.size())];
}

}  // namespace tenure::test
