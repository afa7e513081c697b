#include "layout/head.h"

#include "layout/names.h"
#include "layout/text.h"

#include <algorithm>
#include <array>
#include <limits>

namespace tenure::engine {
namespace {

// Indexed by Policy::Kind.
constexpr std::array<std::string_view, 5> policy_words{"permanent", "ttl", "sliding", "until",
                                                       "leased"};

std::optional<Head> parse_head(std::string_view text) {
  using enum Head::Kind;
  if (text == draft_head) return Head{draft};
  if (text == lease_head) return Head{lease};
  const std::string_view word = take_until(text, ' ');
  if (word == "named") return Head{.kind = named, .name = text};

  Head head;
  if (word != "scalar") {
    head.id = take_until(text, ' ');
    if (!is_id(head.id)) return std::nullopt;
  }
  if (word == "scalar" || word == "root") {
    const std::optional<Policy> policy = decode_policy(text);
    if (!policy) return std::nullopt;
    head.kind = word == "scalar" ? scalar : root;
    head.policy = *policy;
    return head;
  }
  if (word == "member") {
    const int64_t depth = to_integer(take_until(text, ' ')).value_or(0);
    if (depth < 2 || depth > std::numeric_limits<int>::max() / 2) return std::nullopt;
    head.depth = static_cast<int>(depth);
  } else if (word != "alias") {
    return std::nullopt;
  }
  head.kind = word == "member" ? member : alias;
  head.name = text;
  return head;
}

}  // namespace

std::string encode_policy(const Policy& policy) {
  const std::string_view word = policy_words[static_cast<size_t>(policy.kind())];
  if (policy.kind() == Policy::Kind::permanent) return std::string(word);
  return cat(word, ":", PolicyAccess::number(policy));
}

std::optional<Policy> decode_policy(std::string_view text) {
  if (text == policy_words[0]) return Policy::permanent();
  const auto* word = std::find(policy_words.begin() + 1, policy_words.end(), take_until(text, ':'));
  const std::optional<int64_t> number = to_integer(text);
  // Guards compare the text, so only the one spelling of a number will do.
  if (word == policy_words.end() || number < 1 || text.starts_with('0')) return std::nullopt;
  const auto kind = static_cast<Policy::Kind>(word - policy_words.begin());
  const bool is_duration = kind == Policy::Kind::ttl || kind == Policy::Kind::sliding;
  if (is_duration && *number > Lifetime::longest.count()) return std::nullopt;
  return PolicyAccess::make(kind, *number);
}

std::string lease_name(const Policy& policy) { return cat("~e", PolicyAccess::number(policy)); }

Head Head::parse(std::string_view text) { return parse_head(text).value_or(Head{Kind::damaged}); }

std::string scalar_head(const Policy& policy) { return cat(scalar_prefix, encode_policy(policy)); }

std::string root_head(std::string_view id, const Policy& policy) {
  return cat("root ", id, " ", encode_policy(policy));
}

std::string member_head(std::string_view tree, int depth, std::string_view root) {
  return cat("member ", tree, " ", depth, " ", root);
}

std::string alias_head(std::string_view id, std::string_view root) {
  return cat(alias_prefix, id, " ", root);
}

std::string named_head(std::string_view name) { return cat("named ", name); }

}  // namespace tenure::engine
