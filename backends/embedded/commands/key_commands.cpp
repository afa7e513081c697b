#include <absl/strings/str_replace.h>

#include "embedded/commands/commands.h"
#include "embedded/values/list_value.h"
#include "embedded/values/members.h"
#include "embedded/values/string_value.h"

namespace tenure::embedded {
namespace {

void remove(const Call& call) {
  size_t removed = 0;
  for (Slot* slot : call.keys) {
    if (slot->exists()) ++removed;
    call.transaction.clear(*slot);
  }
  call.reply_count(removed);
}

void exists(const Call& call) {
  call.replies.add_integer(std::ranges::count_if(call.keys, &Slot::exists));
}

void type(const Call& call) {
  static constexpr std::array names{"none", "string", "hash", "list", "set", "zset"};
  call.replies.add_status(names[static_cast<size_t>(call.keys[0]->value.type)]);
}

void rename(const Call& call) {
  Slot& from = *call.keys[0];
  Slot& to = *call.keys[1];
  if (!from.exists()) fail(no_such_key);
  const bool renames = call.op == Op::rename ? &from != &to : !to.exists();
  if (renames) call.transaction.rename(from, to);
  if (call.op == Op::rename) {
    call.reply_ok();
  } else {
    call.reply_flag(renames);
  }
}

void copy_value(Transaction& transaction, Slot& from, Slot& to) {
  const Type type = from.value.type;
  if (type == Type::string) {
    StringValue(transaction, to)
        .assign(transaction.scratch().copy(StringValue(transaction, from).text()));
  } else if (type == Type::list) {
    ListValue target(transaction, to);
    ListValue(transaction, from).walk(End::front, 0, SIZE_MAX, [&](size_t, std::string_view text) {
      target.push(End::back, text);
      return true;
    });
  } else {
    Members target(transaction, to, type);
    Members(transaction, from, type).for_each([&](std::string_view name, std::string_view value) {
      target.put(name, value);
    });
  }
}

void copy(const Call& call) {
  bool replace = false;
  for (size_t i = 2; i < call.args.size(); ++i) {
    if (call.is(i, "replace")) {
      replace = true;
    } else if (!call.is(i, "db") || i + 1 == call.args.size()) {
      fail(syntax_error);
    } else if (call.integer(++i) != 0) {
      fail("ERR DB index is out of range");
    }
  }
  Slot& from = *call.keys[0];
  Slot& to = *call.keys[1];
  if (&from == &to) fail("ERR source and destination objects are the same");
  const bool copies = from.exists() && (replace || !to.exists());
  if (copies) {
    call.transaction.clear(to);
    copy_value(call.transaction, from, to);
    call.transaction.set_deadline(to, from.value.deadline);
  }
  call.reply_flag(copies);
}

// Redis makes an error one line, and a Store gives the same text with or without a server.
std::string as_redis_quotes(std::string_view arg) {
  return absl::StrReplaceAll(std::string(before_nul(arg)), {{"\r", " "}, {"\n", " "}});
}

struct ExpireOptions {
  explicit ExpireOptions(const Call& call) {
    for (size_t i = 2; i < call.args.size(); ++i) {
      if (call.is(i, "nx")) {
        nx = true;
      } else if (call.is(i, "xx")) {
        xx = true;
      } else if (call.is(i, "gt")) {
        gt = true;
      } else if (call.is(i, "lt")) {
        lt = true;
      } else {
        fail("ERR Unsupported option " + as_redis_quotes(call.args[i]));
      }
    }
    if (nx && (xx || gt || lt)) {
      fail("ERR NX and XX, GT or LT options at the same time are not compatible");
    }
    if (gt && lt) fail("ERR GT and LT options at the same time are not compatible");
  }

  bool allow(int64_t old, int64_t deadline) const {
    if (old == no_deadline) return !xx && !gt;
    return !nx && (!gt || deadline > old) && (!lt || deadline < old);
  }

  bool nx = false;
  bool xx = false;
  bool gt = false;
  bool lt = false;
};

void expire(const Call& call, TimeForm form) {
  const ExpireOptions options(call);
  const int64_t deadline = form.deadline(call, call.integer(1));
  Slot& slot = *call.keys[0];
  const bool applies = slot.exists() && options.allow(slot.value.deadline, deadline);
  if (applies) call.transaction.set_deadline(slot, deadline);
  call.reply_flag(applies);
}

void persist(const Call& call) {
  call.reply_flag(call.keys[0]->value.deadline != no_deadline);
  call.transaction.set_deadline(*call.keys[0], no_deadline);
}

void tell_deadline(const Call& call, TimeForm form) {
  const Slot& slot = *call.keys[0];
  if (slot.value.deadline == no_deadline) {
    call.replies.add_integer(slot.exists() ? -1 : -2);
    return;
  }
  const int64_t time = slot.value.deadline - (form.relative ? call.transaction.now() : 0);
  // To the nearest unit, as in Redis.
  call.replies.add_integer((time / form.unit) + (2 * (time % form.unit) >= form.unit ? 1 : 0));
}

}  // namespace

void run_key_command(const Call& call) {
  switch (call.op) {
    case Op::del:
    case Op::unlink:
      return remove(call);
    case Op::exists:
    case Op::touch:
      return exists(call);
    case Op::type:
      return type(call);
    case Op::rename:
    case Op::renamenx:
      return rename(call);
    case Op::expire:
      return expire(call, seconds_from_now);
    case Op::pexpire:
      return expire(call, millis_from_now);
    case Op::expireat:
      return expire(call, unix_seconds);
    case Op::pexpireat:
      return expire(call, unix_millis);
    case Op::persist:
      return persist(call);
    case Op::ttl:
      return tell_deadline(call, seconds_from_now);
    case Op::pttl:
      return tell_deadline(call, millis_from_now);
    case Op::expiretime:
      return tell_deadline(call, unix_seconds);
    case Op::pexpiretime:
      return tell_deadline(call, unix_millis);
    case Op::copy:
      return copy(call);
    case Op::sort:
    case Op::sort_ro:
      return run_sort(call);
    default:
      fail("ERR unknown command");
  }
}

}  // namespace tenure::embedded
