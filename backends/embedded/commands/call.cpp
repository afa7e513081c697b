#include "embedded/commands/call.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>

#include "store/command_rules.h"
#include "store/parse_number.h"

namespace tenure::embedded {

void fail(const std::string& error) { throw CommandError(error); }

Range Range::between(int64_t start, int64_t stop, size_t size) {
  const auto length = static_cast<int64_t>(size);
  if (start < 0) start = std::max<int64_t>(start + length, 0);
  stop = stop < 0 ? stop + length : std::min(stop, length - 1);
  if (start > stop) return {};
  return {static_cast<size_t>(start), static_cast<size_t>(stop - start + 1)};
}

Range Range::in_string(int64_t start, int64_t stop, size_t size) {
  return between(start, std::max(stop, -static_cast<int64_t>(size)), size);
}

void check_repetition(size_t items, size_t bytes) {
  // About as many bytes of Reply as the longest string has.
  constexpr size_t most_items = 20'000'000;
  if (items > most_items || bytes > longest_string) fail(out_of_range);
}

void ReplyBudget::refuse() { throw LimitExceeded("the reply would be too large"); }

bool Call::is(size_t arg, std::string_view word) const {
  return std::ranges::equal(args[arg], word,
                            [](char a, char b) { return absl::ascii_tolower(a) == b; });
}

int64_t Call::integer(size_t arg) const {
  if (args[arg].data() == moment.text.data() && !args[arg].empty()) return moment.millis;
  const std::optional<int64_t> number = parse_integer(args[arg]);
  if (!number) fail(not_an_integer);
  return *number;
}

size_t Call::count(size_t arg, const char* error) const {
  const std::optional<int64_t> number = parse_integer(args[arg]);
  if (!number || *number < 0) fail(error);
  return static_cast<size_t>(*number);
}

size_t Call::positive(size_t arg, const char* error) const {
  const size_t number = count(arg, error);
  if (number == 0) fail(error);
  return number;
}

std::optional<size_t> Call::optional_count() const {
  if (args.size() > 2) fail(syntax_error);
  return args.size() == 2 ? std::optional(count(1)) : std::nullopt;
}

std::string_view Call::text_of(int64_t number) const {
  const absl::AlphaNum digits(number);
  return transaction.scratch().copy({digits.data(), digits.size()});
}

void Call::reply_texts(std::span<const std::string_view> texts, Reply::Form form) const {
  replies.add_array(texts.size(), form);
  for (const std::string_view text : texts) replies.add_text(text);
}

void Call::fail_wrong_type() {
  fail("WRONGTYPE Operation against a key holding the wrong kind of value");
}

void Call::fail_naming(const char* problem) const {
  fail(std::string("ERR ") + problem + " '" + absl::AsciiStrToLower(std::string(info(op).name)) +
       "' command");
}

void Call::fail_arity() const { fail(wrong_arity(info(op).name)); }

void Call::fail_expire_time() const { fail_naming("invalid expire time in"); }

std::optional<int64_t> parse_integer(std::string_view text) {
  if (text.size() > 1 && (text[0] == '0' || text.starts_with("-0"))) return std::nullopt;
  return parse_number<int64_t>(text);
}

int64_t checked_sum(int64_t a, int64_t b) {
  int64_t sum = 0;
  if (__builtin_add_overflow(a, b, &sum)) fail("ERR increment or decrement would overflow");
  return sum;
}

int64_t TimeForm::deadline(const Call& call, int64_t amount) const {
  int64_t time = 0;
  if (__builtin_mul_overflow(amount, unit, &time) ||
      (relative && __builtin_add_overflow(time, call.transaction.now(), &time))) {
    call.fail_expire_time();
  }
  return std::max(time, no_deadline + 1);
}

MultiPop::MultiPop(const Call& call, std::string_view front, std::string_view back) {
  const size_t end_arg = 1 + call.positive(0, bad_key_count);
  if (end_arg >= call.args.size()) fail(syntax_error);
  from_back = call.is(end_arg, back);
  if (!from_back && !call.is(end_arg, front)) fail(syntax_error);
  const size_t options = call.args.size() - end_arg - 1;
  if (options == 0) return;
  if (options == 1 || !call.is(end_arg + 1, "count")) fail(syntax_error);
  count = call.positive(end_arg + 2, "ERR count should be greater than 0");
  if (options > 2) fail(syntax_error);
}

std::optional<size_t> MultiPop::choose_key(const Call& call, Type type) {
  for (size_t key = 0; key < call.keys.size(); ++key) {
    if (!call.key(type, key).exists()) continue;
    call.replies.add_array(2);
    call.replies.add_text(call.args[1 + key]);
    return key;
  }
  call.replies.add_nil(Reply::Form::null_array);
  return std::nullopt;
}

}  // namespace tenure::embedded
