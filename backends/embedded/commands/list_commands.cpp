#include "embedded/commands/commands.h"
#include "embedded/values/list_value.h"

namespace tenure::embedded {
namespace {

ListValue list_at(const Call& call, size_t key = 0) {
  return {call.transaction, call.key(Type::list, key)};
}

// A signed count is a number of elements and the end to count them from.
End end_of(int64_t count) { return count < 0 ? End::back : End::front; }
size_t magnitude(int64_t count) {
  return count < 0 ? -static_cast<size_t>(count) : static_cast<size_t>(count);
}

std::optional<size_t> index_in(const ListValue& list, int64_t index) {
  const size_t size = list.size();
  const size_t from_front = index < 0 ? size - magnitude(index) : magnitude(index);
  return from_front < size ? std::optional(from_front) : std::nullopt;
}

std::string_view element_at(const ListValue& list, End end) {
  return list.at(end == End::front ? 0 : list.size() - 1);
}

void reply_elements(const Call& call, const ListValue& list, End from, Range range) {
  call.replies.add_array(range.count);
  list.walk(from, range.first, range.count, [&](size_t /*index*/, std::string_view text) {
    call.replies.add_text(text);
    return true;
  });
}

struct Search {
  End from = End::front;
  size_t skipped = 0;  // Matches to pass over.
  size_t wanted = 1;   // Zero for all.
  size_t reach = 0;    // Elements to look at; zero for all.

  std::vector<size_t> find(const ListValue& list, std::string_view element) const {
    std::vector<size_t> indexes;
    size_t matches = 0;
    list.walk(from, 0, reach == 0 ? SIZE_MAX : reach, [&](size_t index, std::string_view text) {
      if (text == element && matches++ >= skipped) indexes.push_back(index);
      return wanted == 0 || indexes.size() < wanted;
    });
    return indexes;
  }
};

void push(const Call& call, End end) {
  ListValue list = list_at(call);
  for (const std::string_view text : call.args.subspan(1)) list.push(end, text);
  call.reply_count(list.size());
}

void push_if_present(const Call& call, End end) {
  if (!call.keys[0]->exists()) return call.reply_count(0);
  push(call, end);
}

void pop(const Call& call, End end) {
  if (call.args.size() > 2) call.fail_arity();
  const std::optional<size_t> wanted = call.optional_count();
  ListValue list = list_at(call);
  const size_t count = std::min(wanted.value_or(1), list.size());
  if (!call.keys[0]->exists()) {
    call.replies.add_nil(wanted ? Reply::Form::null_array : Reply::Form::plain);
  } else if (wanted) {
    reply_elements(call, list, end, {0, count});
  } else {
    call.replies.add_text(element_at(list, end));
  }
  list.drop(end, count);
}

void lindex(const Call& call) {
  const ListValue list = list_at(call);
  const auto index = call.keys[0]->exists() ? index_in(list, call.integer(1)) : std::nullopt;
  call.reply_text_or_nil(index ? std::optional(list.at(*index)) : std::nullopt);
}

void lset(const Call& call) {
  ListValue list = list_at(call);
  if (!call.keys[0]->exists()) fail(no_such_key);
  const std::optional<size_t> index = index_in(list, call.integer(1));
  if (!index) fail("ERR index out of range");
  list.set(*index, call.args[2]);
  call.reply_ok();
}

Range range_of(const Call& call) {
  const int64_t start = call.integer(1);
  const int64_t stop = call.integer(2);
  return Range::between(start, stop, list_at(call).size());
}

void lrange(const Call& call) {
  const Range range = range_of(call);
  reply_elements(call, list_at(call), End::front, range);
}

void ltrim(const Call& call) {
  const Range kept = range_of(call);
  ListValue list = list_at(call);
  if (call.keys[0]->exists()) call.keys[0]->rewritten = true;
  list.drop(End::front, kept.first);
  list.drop(End::back, list.size() - kept.count);
  call.reply_ok();
}

void lrem(const Call& call) {
  const int64_t count = call.integer(1);
  ListValue list = list_at(call);
  auto indexes = Search{.from = end_of(count), .wanted = magnitude(count)}.find(list, call.args[2]);
  if (count < 0) std::ranges::reverse(indexes);
  list.erase(indexes);
  call.reply_count(indexes.size());
}

void linsert(const Call& call) {
  const bool after = call.is(1, "after");
  if (!after && !call.is(1, "before")) fail(syntax_error);
  ListValue list = list_at(call);
  const std::vector<size_t> pivot = Search{}.find(list, call.args[2]);
  if (pivot.empty()) {
    call.replies.add_integer(call.keys[0]->exists() ? -1 : 0);
    return;
  }
  list.insert(pivot[0] + (after ? 1 : 0), call.args[3]);
  call.reply_count(list.size());
}

void lpos(const Call& call) {
  Search search;
  bool as_array = false;
  for (size_t i = 2; i < call.args.size(); i += 2) {
    if (i + 1 == call.args.size()) fail(syntax_error);
    if (call.is(i, "rank")) {
      const int64_t rank = call.integer(i + 1);
      if (rank == 0) {
        fail(
            "ERR RANK can't be zero: use 1 to start from the first match, 2 from the second ... "
            "or use negative to start from the end of the list");
      }
      search.from = end_of(rank);
      search.skipped = magnitude(rank) - 1;
    } else if (call.is(i, "count")) {
      search.wanted = call.count(i + 1, "ERR COUNT can't be negative");
      as_array = true;
    } else if (call.is(i, "maxlen")) {
      search.reach = call.count(i + 1, "ERR MAXLEN can't be negative");
    } else {
      fail(syntax_error);
    }
  }
  const std::vector<size_t> indexes = search.find(list_at(call), call.args[1]);
  if (as_array) {
    call.replies.add_array(indexes.size());
  } else if (indexes.empty()) {
    call.replies.add_nil();
  }
  for (const size_t index : indexes) call.reply_count(index);
}

End named_end(const Call& call, size_t arg) {
  if (call.is(arg, "left")) return End::front;
  if (!call.is(arg, "right")) fail(syntax_error);
  return End::back;
}

void move(const Call& call, End from, End to) {
  ListValue source = list_at(call);
  if (!call.keys[0]->exists()) {
    call.replies.add_nil();
    return;
  }
  // Pushing first keeps a rotated list of one element, and its deadline, in being.
  const std::string_view text = call.transaction.scratch().copy(element_at(source, from));
  list_at(call, 1).push(to, text);
  source.drop(from, 1);
  call.replies.add_text(text);
}

void lmove(const Call& call) { move(call, named_end(call, 2), named_end(call, 3)); }

void lmpop(const Call& call) {
  const MultiPop options(call, "left", "right");
  const std::optional<size_t> key = MultiPop::choose_key(call, Type::list);
  if (!key) return;
  ListValue list = list_at(call, *key);
  const End end = options.from_back ? End::back : End::front;
  const size_t count = std::min(options.count, list.size());
  reply_elements(call, list, end, {0, count});
  list.drop(end, count);
}

}  // namespace

void run_list_command(const Call& call) {
  switch (call.op) {
    case Op::lpush:
      return push(call, End::front);
    case Op::rpush:
      return push(call, End::back);
    case Op::lpop:
      return pop(call, End::front);
    case Op::rpop:
      return pop(call, End::back);
    case Op::llen:
      return call.reply_count(list_at(call).size());
    case Op::lindex:
      return lindex(call);
    case Op::lset:
      return lset(call);
    case Op::lrange:
      return lrange(call);
    case Op::ltrim:
      return ltrim(call);
    case Op::lrem:
      return lrem(call);
    case Op::linsert:
      return linsert(call);
    case Op::lpos:
      return lpos(call);
    case Op::lmove:
      return lmove(call);
    case Op::rpoplpush:
      return move(call, End::back, End::front);
    case Op::lmpop:
      return lmpop(call);
    case Op::lpushx:
      return push_if_present(call, End::front);
    case Op::rpushx:
      return push_if_present(call, End::back);
    default:
      fail("ERR unknown command");
  }
}

}  // namespace tenure::embedded
