#include "embedded/commands/commands.h"
#include "embedded/commands/floats.h"
#include "embedded/values/string_value.h"

namespace tenure::embedded {
namespace {

StringValue string_at(const Call& call) { return {call.transaction, call.key(Type::string)}; }

void overwrite(const Call& call, Slot& slot, std::string_view text, int64_t deadline) {
  StringValue(call.transaction, slot).assign(text);
  call.transaction.set_deadline(slot, deadline);
}

int64_t deadline_at(const Call& call, size_t arg, TimeForm form) {
  const int64_t amount = call.integer(arg);
  if (amount <= 0) call.fail_expire_time();
  return form.deadline(call, amount);
}

// The options of SET and GETEX. One may be repeated, but not combined with its rivals.
class StringOptions {
 public:
  enum class Condition : uint8_t { always, if_absent, if_present };

  StringOptions(const Call& call, size_t first) {
    const bool is_set = call.op == Op::set;
    for (size_t i = first; i < call.args.size(); ++i) {
      if (is_set && call.is(i, "nx") && condition != Condition::if_present) {
        condition = Condition::if_absent;
      } else if (is_set && call.is(i, "xx") && condition != Condition::if_absent) {
        condition = Condition::if_present;
      } else if (is_set && call.is(i, "get")) {
        get = true;
      } else if (call.is(i, is_set ? "keepttl" : "persist") && form_ == nullptr) {
        keepttl_or_persist = true;
      } else {
        take_time(call, i++);
      }
    }
  }

  std::optional<int64_t> deadline(const Call& call) const {
    if (form_ == nullptr) return std::nullopt;
    return deadline_at(call, amount_arg_, *form_);
  }

  Condition condition = Condition::always;
  bool get = false;
  bool keepttl_or_persist = false;

 private:
  void take_time(const Call& call, size_t arg) {
    static constexpr std::array<std::pair<std::string_view, const TimeForm*>, 4> forms{
        {{"px", &millis_from_now},
         {"ex", &seconds_from_now},
         {"pxat", &unix_millis},
         {"exat", &unix_seconds}}};
    for (const auto& [word, form] : forms) {
      if (!call.is(arg, word)) continue;
      if (keepttl_or_persist || (form_ != nullptr && form_ != form)) break;
      if (arg + 1 == call.args.size()) break;
      form_ = form;
      amount_arg_ = arg + 1;
      return;
    }
    fail(syntax_error);
  }

  const TimeForm* form_ = nullptr;
  size_t amount_arg_ = 0;
};

void reply_string(const Call& call, Slot& slot) {
  if (slot.value.type == Type::string) {
    call.reply_text_or_nil(StringValue(call.transaction, slot).text());
  } else {
    call.replies.add_nil();
  }
}

void get(const Call& call) { reply_string(call, call.key(Type::string)); }

void set(const Call& call) {
  using enum StringOptions::Condition;
  const StringOptions options(call, 2);
  Slot& slot = *call.keys[0];
  const int64_t deadline = options.deadline(call).value_or(
      options.keepttl_or_persist ? slot.value.deadline : no_deadline);
  const bool applies = options.condition != (slot.exists() ? if_absent : if_present);
  if (options.get) {
    get(call);
  } else if (applies) {
    call.reply_ok();
  } else {
    call.replies.add_nil();
  }
  if (applies) overwrite(call, slot, call.args[1], deadline);
}

void setnx(const Call& call) {
  Slot& slot = *call.keys[0];
  call.reply_flag(!slot.exists());
  if (!slot.exists()) overwrite(call, slot, call.args[1], no_deadline);
}

void setex(const Call& call, TimeForm form) {
  overwrite(call, *call.keys[0], call.args[2], deadline_at(call, 1, form));
  call.reply_ok();
}

void getset(const Call& call) {
  get(call);
  overwrite(call, *call.keys[0], call.args[1], no_deadline);
}

void getdel(const Call& call) {
  get(call);
  call.transaction.clear(*call.keys[0]);
}

void getex(const Call& call) {
  const StringOptions options(call, 1);
  Slot& slot = call.key(Type::string);
  int64_t deadline = options.keepttl_or_persist ? no_deadline : slot.value.deadline;
  if (slot.exists()) deadline = options.deadline(call).value_or(deadline);
  reply_string(call, slot);
  call.transaction.set_deadline(slot, deadline);
}

void mget(const Call& call) {
  call.replies.add_array(call.keys.size());
  for (Slot* slot : call.keys) reply_string(call, *slot);
}

void mset(const Call& call) {
  if (call.args.size() % 2 != 0) call.fail_arity();
  const bool applies = call.op == Op::mset || std::ranges::none_of(call.keys, &Slot::exists);
  for (size_t i = 0; applies && i < call.keys.size(); ++i) {
    overwrite(call, *call.keys[i], call.args[(2 * i) + 1], no_deadline);
  }
  if (call.op == Op::mset) {
    call.reply_ok();
  } else {
    call.reply_flag(applies);
  }
}

void check_length(size_t offset, std::string_view text) {
  if (offset + text.size() > longest_string) {
    fail("ERR string exceeds maximum allowed size (proto-max-bulk-len)");
  }
}

void append(const Call& call) {
  StringValue string = string_at(call);
  check_length(string.size(), call.args[1]);
  string.append(call.args[1]);
  call.keys[0]->rewritten = true;
  call.reply_count(string.size());
}

void setrange(const Call& call) {
  const int64_t offset = call.integer(1);
  if (offset < 0) fail("ERR offset is out of range");
  StringValue string = string_at(call);
  if (!call.args[2].empty()) {
    check_length(static_cast<size_t>(offset), call.args[2]);
    string.write(static_cast<size_t>(offset), call.args[2]);
  }
  call.reply_count(string.size());
}

void getrange(const Call& call) {
  const int64_t start = call.integer(1);
  const int64_t stop = call.integer(2);
  const StringValue string = string_at(call);
  const bool backwards = start < 0 && start > stop;
  const Range range = backwards ? Range{} : Range::in_string(start, stop, string.size());
  call.replies.add_text(string.slice(range.first, range.count));
}

void increment(const Call& call, int64_t by) {
  StringValue string = string_at(call);
  const std::optional<int64_t> old = call.keys[0]->exists() ? parse_integer(string.text()) : 0;
  if (!old) fail(not_an_integer);
  const int64_t sum = checked_sum(*old, by);
  string.assign(call.text_of(sum));
  call.replies.add_integer(sum);
}

void decrby(const Call& call) {
  const int64_t by = call.integer(1);
  if (by == INT64_MIN) fail("ERR decrement would overflow");
  increment(call, -by);
}

void incrbyfloat(const Call& call) {
  StringValue string = string_at(call);
  const long double old = call.keys[0]->exists() ? parse_long_double(string.text()) : 0;
  const std::string_view sum = text_of_sum(call, old, parse_long_double(call.args[1]));
  string.assign(sum);
  call.replies.add_text(sum);
}

}  // namespace

void run_string_command(const Call& call) {
  switch (call.op) {
    case Op::get:
      return get(call);
    case Op::set:
      return set(call);
    case Op::setnx:
      return setnx(call);
    case Op::getdel:
      return getdel(call);
    case Op::getex:
      return getex(call);
    case Op::mget:
      return mget(call);
    case Op::mset:
    case Op::msetnx:
      return mset(call);
    case Op::append:
      return append(call);
    case Op::strlen:
      return call.reply_count(string_at(call).size());
    case Op::getrange:
    case Op::substr:
      return getrange(call);
    case Op::incr:
      return increment(call, 1);
    case Op::decr:
      return increment(call, -1);
    case Op::incrby:
      return increment(call, call.integer(1));
    case Op::decrby:
      return decrby(call);
    case Op::setex:
      return setex(call, seconds_from_now);
    case Op::psetex:
      return setex(call, millis_from_now);
    case Op::getset:
      return getset(call);
    case Op::setrange:
      return setrange(call);
    case Op::incrbyfloat:
      return incrbyfloat(call);
    case Op::lcs:
      return run_lcs(call);
    default:
      fail("ERR unknown command");
  }
}

}  // namespace tenure::embedded
