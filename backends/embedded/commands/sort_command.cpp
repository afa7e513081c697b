#include <cerrno>

#include "embedded/commands/commands.h"
#include "embedded/commands/floats.h"
#include "embedded/commands/member_commands.h"
#include "embedded/values/list_value.h"

namespace tenure::embedded {
namespace {

// A batch locks its keys before it runs, so it cannot follow a pattern to others.
std::string_view local_pattern(std::string_view pattern) {
  if (before_nul(pattern).find('*') != std::string_view::npos) {
    fail("ERR BY and GET patterns that read other keys are not supported");
  }
  return before_nul(pattern);
}

struct SortOptions {
  explicit SortOptions(const Call& call) {
    for (size_t i = 1; i < call.args.size(); ++i) {
      const size_t left = call.args.size() - i - 1;
      if (call.is(i, "asc") || call.is(i, "desc")) {
        descending = call.is(i, "desc");
      } else if (call.is(i, "alpha")) {
        alpha = true;
      } else if (call.is(i, "limit") && left >= 2) {
        limit.first = static_cast<size_t>(std::max<int64_t>(call.integer(++i), 0));
        limit.count = static_cast<size_t>(call.integer(++i));  // A negative count takes all.
      } else if (call.is(i, "store") && left >= 1 && call.op == Op::sort) {
        ++i;  // It is the call's second key.
      } else if (call.is(i, "by") && left >= 1) {
        local_pattern(call.args[++i]);
        sorts = false;
      } else if (call.is(i, "get") && left >= 1) {
        columns.push_back(local_pattern(call.args[++i]) == "#");
      } else {
        fail(syntax_error);
      }
    }
    if (columns.empty()) columns.push_back(true);
  }

  bool descending = false;
  bool alpha = false;
  bool sorts = true;
  Range limit{0, SIZE_MAX};
  std::vector<bool> columns;  // For each GET, whether it gives the element rather than nil.
};

using Items = std::vector<std::pair<double, std::string_view>>;

Items items_at(const Call& call) {
  Slot& slot = *call.keys[0];
  Items items;
  const auto add = [&](std::string_view text, auto /*value*/) { items.emplace_back(0, text); };
  if (slot.value.type == Type::set) {
    members_at(call, Type::set).for_each(add);
    std::ranges::sort(items);  // So that STORE gives the same list everywhere.
  } else if (slot.value.type == Type::sorted_set) {
    const Members set = members_at(call, Type::sorted_set);
    set.visit_ranks(0, set.size(), add);
  } else {
    ListValue(call.transaction, call.key(Type::list))
        .walk(End::front, 0, SIZE_MAX, [&](size_t index, std::string_view text) {
          add(text, index);
          return true;
        });
  }
  return items;
}

void weigh(Items& items) {
  for (auto& [weight, text] : items) {
    const std::optional<double> number = read_double(before_nul(text));
    if (!number || errno == ERANGE) fail("ERR One or more scores can't be converted into double");
    weight = *number;
  }
}

std::vector<std::optional<std::string_view>> sorted_cells(const Call& call) {
  const SortOptions options(call);
  Items items = items_at(call);
  if (options.sorts && !options.alpha) weigh(items);
  if (options.sorts) std::ranges::sort(items);
  if (options.descending) std::ranges::reverse(items);
  auto rows = std::span(items).subspan(std::min(options.limit.first, items.size()));
  rows = rows.first(std::min(options.limit.count, rows.size()));

  size_t bytes = 0;
  for (const auto& [weight, text] : rows) bytes += text.size();
  const size_t repeats = options.columns.size() - 1;
  check_repetition(rows.size() * repeats, bytes * repeats);
  std::vector<std::optional<std::string_view>> cells;
  for (const auto& [weight, text] : rows) {
    for (const bool shown : options.columns)
      cells.push_back(shown ? std::optional(text) : std::nullopt);
  }
  return cells;
}

}  // namespace

void run_sort(const Call& call) {
  auto cells = sorted_cells(call);
  if (call.keys.size() == 1) {
    call.replies.add_array(cells.size());
    for (const auto& cell : cells) call.reply_text_or_nil(cell);
    return;
  }
  // The target may be the source.
  for (auto& cell : cells) cell = call.transaction.scratch().copy(cell.value_or(""));
  call.transaction.clear(*call.keys[1]);
  ListValue target(call.transaction, *call.keys[1]);
  for (const auto& cell : cells) target.push(End::back, cell.value_or(""));
  call.reply_count(cells.size());
}

}  // namespace tenure::embedded
