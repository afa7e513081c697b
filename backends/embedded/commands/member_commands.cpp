#include "embedded/commands/member_commands.h"

#include <charconv>

#include "embedded/glob.h"
#include "embedded/word.h"
#include "store/parse_number.h"

namespace tenure::embedded {
namespace {

// As strtoul reads it: a sign is allowed, and no digits at all are zero.
uint64_t parse_cursor(std::string_view text) {
  if (text.empty()) return 0;
  const bool negative = text[0] == '-';
  if (negative || text[0] == '+') text.remove_prefix(1);
  const std::optional<uint64_t> cursor = parse_number<uint64_t>(text);
  if (!cursor) fail("ERR invalid cursor");
  return negative ? -*cursor : *cursor;
}

struct ScanOptions {
  explicit ScanOptions(const Call& call) {
    for (size_t i = 2; i < call.args.size(); i += 2) {
      if (i + 1 == call.args.size()) fail(syntax_error);
      if (call.is(i, "match")) {
        pattern = call.args[i + 1];
      } else if (call.is(i, "count") && call.integer(i + 1) > 0) {
        count = call.count(i + 1);
      } else {
        fail(syntax_error);
      }
    }
  }

  std::string_view pattern = "*";
  size_t count = 10;
};

}  // namespace

void remove_members(const Call& call, Type type) {
  Members members = members_at(call, type);
  size_t removed = 0;
  for (const std::string_view name : call.args.subspan(1)) removed += members.erase(name) ? 1 : 0;
  call.reply_count(removed);
}

void scan_members(const Call& call, Type type) {
  const uint64_t cursor = parse_cursor(call.args[1]);
  const Members members = members_at(call, type);
  std::vector<std::pair<std::string_view, std::string_view>> found;
  uint64_t next = 0;
  if (call.keys[0]->exists()) {
    const ScanOptions options(call);
    next = members.scan(cursor, options.count, [&](std::string_view name, std::string_view value) {
      if (matches_glob(options.pattern, name)) found.emplace_back(name, value);
    });
  }
  call.replies.add_array(2);
  call.replies.add_text(call.text_of(static_cast<int64_t>(next)));
  call.replies.add_array(found.size() * (type == Type::set ? 1 : 2));
  for (const auto& [name, value] : found) {
    call.replies.add_text(name);
    if (type == Type::hash) call.replies.add_text(value);
    if (type == Type::sorted_set) reply_score(call, Word::read<double>(value), Reply::Form::plain);
  }
}

void list_members(const Call& call, Type type) {
  const Members members = members_at(call, type);
  call.replies.add_array(members.size(), type == Type::set ? Reply::Form::set : Reply::Form::plain);
  members.for_each([&](std::string_view name, std::string_view) { call.replies.add_text(name); });
}

void reply_score(const Call& call, double score, Reply::Form form) {
  std::array<char, 32> text{};
  const auto printed =
      std::to_chars(text.begin(), text.end(), score, std::chars_format::general, 17);
  call.replies.add_text({text.data(), printed.ptr}, form);
}

void reply_scored(const Call& call, const Scored& members, bool with_scores, Reply::Form form) {
  call.replies.add_array(members.size() * (with_scores ? 2 : 1),
                         with_scores ? form : Reply::Form::plain);
  for (const auto& [member, score] : members) {
    call.replies.add_text(member);
    if (with_scores) reply_score(call, score);
  }
}

void store_scored(const Call& call, Scored members) {
  for (auto& [member, score] : members) member = call.transaction.scratch().copy(member);
  call.transaction.clear(*call.keys[0]);
  Members target = members_at(call, Type::sorted_set);
  for (const auto& [member, score] : members) target.put(member, Word(score + 0.0).text());
  call.reply_count(members.size());
}

}  // namespace tenure::embedded
