#pragma once

#include <tenure/reply.h>

#include <stdexcept>

#include "embedded/transaction.h"

namespace tenure::embedded {

// A command's failure, in Redis's words. It is thrown before the command has begun its reply.
class CommandError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

inline constexpr const char* syntax_error = "ERR syntax error";
inline constexpr const char* not_an_integer = "ERR value is not an integer or out of range";
inline constexpr const char* not_positive = "ERR value is out of range, must be positive";
inline constexpr const char* out_of_range = "ERR value is out of range";
inline constexpr const char* bad_key_count = "ERR numkeys should be greater than 0";
inline constexpr const char* negative_limit = "ERR LIMIT can't be negative";
inline constexpr const char* no_such_key = "ERR no such key";

// Throws CommandError.
[[noreturn]] void fail(const std::string& error);

// A run of indexes.
struct Range {
  size_t first = 0;
  size_t count = 0;

  // From `start` to `stop` inclusive, either counted from the end if negative, within `size`.
  static Range between(int64_t start, int64_t stop, size_t size);
  // As between(), but a range of a string ends no earlier than its first place.
  static Range in_string(int64_t start, int64_t stop, size_t size);
};

// Fails if a reply that repeats stored data at the caller's wish would be too large.
void check_repetition(size_t items, size_t bytes);

// How much a batch has replied, against BatchRules::most_reply_bytes.
struct ReplyBudget {
  // Throws LimitExceeded if it is overdrawn.
  void check() const {
    if (spent > most) refuse();
  }
  [[noreturn]] static void refuse();

  size_t most;  // Bytes.
  size_t spent = 0;
};

// The argument that the batch's last NowPlus became. Its commands tend to repeat one, and to read
// it as a number again.
struct Moment {
  int64_t millis = 0;
  std::string_view text;
};

// One command as it runs. The number of its arguments fits its arity.
struct Call {
  Op op;
  std::span<const std::string_view> args;
  std::span<Slot* const> keys;  // In the order of the arguments.
  Transaction& transaction;
  Replies& replies;
  ReplyBudget& budget;
  Moment& moment;

  // The key's slot, which holds a value of this type or none; otherwise WRONGTYPE.
  Slot& key(Type type, size_t index = 0) const {
    Slot& slot = *keys[index];
    if (slot.value.type != type && slot.exists()) fail_wrong_type();
    return slot;
  }

  // Whether an argument is this word, which is in lower case, in any case.
  bool is(size_t arg, std::string_view word) const;
  int64_t integer(size_t arg) const;
  // An integer that is not negative.
  size_t count(size_t arg, const char* error = not_positive) const;
  // An integer above zero.
  size_t positive(size_t arg, const char* error) const;
  // The count that may follow the key as the last argument.
  std::optional<size_t> optional_count() const;
  // Decimal text that lasts as long as the transaction.
  std::string_view text_of(int64_t number) const;

  void reply_ok() const { replies.add_status("OK"); }
  void reply_count(size_t count) const { replies.add_integer(static_cast<int64_t>(count)); }
  void reply_flag(bool flag) const { replies.add_integer(flag ? 1 : 0); }
  void reply_text_or_nil(std::optional<std::string_view> text) const {
    if (text) {
      budget.check();
      budget.spent += text->size();
      replies.add_text(*text);
    } else {
      replies.add_nil();
    }
  }
  void reply_texts(std::span<const std::string_view> texts,
                   Reply::Form form = Reply::Form::plain) const;

  [[noreturn]] static void fail_wrong_type();
  // "ERR PROBLEM 'name' command".
  [[noreturn]] void fail_naming(const char* problem) const;
  [[noreturn]] void fail_arity() const;
  [[noreturn]] void fail_expire_time() const;
};

// What Redis sees of an argument where it treats one as a C string.
inline std::string_view before_nul(std::string_view text) {
  return text.substr(0, text.find('\0'));
}

// As strict as Redis: no plus sign, space or leading zero.
std::optional<int64_t> parse_integer(std::string_view text);
// Fails on overflow.
int64_t checked_sum(int64_t a, int64_t b);

// How an argument gives a deadline.
struct TimeForm {
  int64_t unit;  // In milliseconds.
  bool relative;

  // Fails if the result is out of range.
  int64_t deadline(const Call& call, int64_t amount) const;
};

inline constexpr TimeForm seconds_from_now{.unit = 1000, .relative = true};
inline constexpr TimeForm millis_from_now{.unit = 1, .relative = true};
inline constexpr TimeForm unix_seconds{.unit = 1000, .relative = false};
inline constexpr TimeForm unix_millis{.unit = 1, .relative = false};

// The arguments of LMPOP and ZMPOP, whose ends go by the names `front` and `back`.
struct MultiPop {
  MultiPop(const Call& call, std::string_view front, std::string_view back);

  // The index of the first key that exists, which must be of this type. It begins the reply with
  // that key, or gives the whole reply if there is none.
  static std::optional<size_t> choose_key(const Call& call, Type type);

  bool from_back = false;
  size_t count = 1;
};

}  // namespace tenure::embedded
