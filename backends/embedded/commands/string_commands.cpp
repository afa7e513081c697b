#include "embedded/commands/commands.h"
#include "embedded/values/string_value.h"

namespace tenure::embedded {
namespace {

StringValue string_at(const Call& call) { return {call.transaction, call.key(Type::string)}; }

void overwrite(const Call& call, Slot& slot, std::string_view text, int64_t deadline) {
  StringValue(call.transaction, slot).assign(text);
  call.transaction.set_deadline(slot, deadline);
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
    const int64_t amount = call.integer(amount_arg_);
    if (amount <= 0) call.fail_expire_time();
    return form_->deadline(call, amount);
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
    call.replies.add_text(StringValue(call.transaction, slot).text());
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
  for (size_t i = 0; i < call.keys.size(); ++i) {
    overwrite(call, *call.keys[i], call.args[(2 * i) + 1], no_deadline);
  }
  call.reply_ok();
}

void append(const Call& call) {
  StringValue string = string_at(call);
  if (string.size() + call.args[1].size() > longest_string) {
    fail("ERR string exceeds maximum allowed size (proto-max-bulk-len)");
  }
  string.append(call.args[1]);
  call.reply_count(string.size());
}

void getrange(const Call& call) {
  const int64_t start = call.integer(1);
  const int64_t stop = call.integer(2);
  const StringValue string = string_at(call);
  // Unlike a list's, a string's range ends no earlier than its first byte.
  const int64_t earliest_stop = -static_cast<int64_t>(string.size());
  const bool backwards = start < 0 && start > stop;
  const Range range =
      backwards ? Range{} : Range::between(start, std::max(stop, earliest_stop), string.size());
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
      return mset(call);
    case Op::append:
      return append(call);
    case Op::strlen:
      return call.reply_count(string_at(call).size());
    case Op::getrange:
      return getrange(call);
    case Op::incr:
      return increment(call, 1);
    case Op::decr:
      return increment(call, -1);
    case Op::incrby:
      return increment(call, call.integer(1));
    case Op::decrby:
      return decrby(call);
    default:
      fail("ERR unknown command");
  }
}

}  // namespace tenure::embedded
