#include "redis/slots.h"

#include <tenure/error.h>

#include <absl/strings/escaping.h>
#include <boost/crc.hpp>

#include <algorithm>

namespace tenure::redis {
namespace {

// What is between the first "{" and the next "}". Empty if the whole key is hashed.
std::string_view hash_tag(std::string_view key) {
  const size_t open = key.find('{');
  const size_t close = key.find('}', open);
  if (close == std::string_view::npos) return {};
  return key.substr(open + 1, close - open - 1);
}

std::string_view hashed_part(std::string_view key) {
  const std::string_view tag = hash_tag(key);
  return tag.empty() ? key : tag;
}

std::string tag_for_slot(size_t slot) {
  size_t number = 0;
  while (slot_of(std::to_string(number)) != slot) ++number;
  return std::to_string(number);
}

std::string quoted(std::string_view key) {
  constexpr size_t longest_shown = 100;
  return '"' + absl::Utf8SafeCHexEscape(std::string(key.substr(0, longest_shown))) + '"';
}

}  // namespace

size_t slot_of(std::string_view key) {
  const std::string_view hashed = hashed_part(key);
  boost::crc_optimal<16, 0x1021> xmodem;
  xmodem.process_bytes(hashed.data(), hashed.size());
  return xmodem.checksum() % slot_count;
}

std::vector<std::string_view> keys_in_one_slot(const BatchView& batch) {
  std::vector<std::string_view> keys;
  const auto add = [&](std::string_view key) { keys.push_back(key); };
  for (const Guard& guard : batch.guards) for_each_key(guard.read, add);
  for (const Command& command : batch.commands) for_each_key(command, add);
  std::ranges::sort(keys);
  keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
  for (const std::string_view key : keys) {
    if (hashed_part(key) != hashed_part(keys[0]) && slot_of(key) != slot_of(keys[0])) {
      throw InvalidArgument("on a Cluster the keys of a batch must be in one slot, and " +
                            quoted(keys[0]) + " and " + quoted(key) +
                            " are not: give them the same {hash tag}");
    }
  }
  return keys;
}

std::string probe_for(std::string_view key) {
  const std::string_view hashed = hashed_part(key);
  const bool can_be_tag = !hashed.empty() && hashed.find('}') == std::string_view::npos;
  std::string probe(key.substr(0, key.find('{')));
  probe += '{';
  probe += can_be_tag ? std::string(hashed) : tag_for_slot(slot_of(key));
  return probe + "}:tenure-probe-that-is-never-stored";
}

std::optional<std::string> tagged_prefix(std::string_view pattern) {
  std::string prefix;
  for (size_t i = 0; i < pattern.size(); ++i) {
    if (pattern[i] == '*' || pattern[i] == '?' || pattern[i] == '[') break;
    if (pattern[i] == '\\' && i + 1 < pattern.size()) ++i;
    prefix += pattern[i];
  }
  if (hash_tag(prefix).empty()) return std::nullopt;
  return prefix;
}

}  // namespace tenure::redis
