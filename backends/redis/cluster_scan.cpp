#include "redis/cluster_scan.h"

#include <charconv>

#include "redis/slots.h"

namespace tenure::redis {
namespace {

// Its key is a probe, so Redis redirects it unless the slot is here and at rest.
constexpr std::string_view slot_script = R"lua(#!lua flags=no-writes
return redis.call('SCAN', unpack(ARGV))
)lua";

// A node's own line ends with its slots, and then names those that are moving.
constexpr std::string_view node_script = R"lua(#!lua flags=no-writes
if redis.call('CLUSTER', 'NODES'):match(' myself,[^\n]*connected([^\r\n]*)') ~= ARGV[1] then
  return redis.error_reply('TRYAGAIN slots are moving between nodes')
end
return redis.call('SCAN', unpack(ARGV, 2))
)lua";

// Empty if the cursor is from another layout.
std::string_view position_in(std::string_view layout, std::string_view cursor) {
  return cursor.starts_with(layout) ? cursor.substr(layout.size()) : std::string_view();
}

// Cursor: primary "/" its own cursor.
ScanPage scan_slot(Cluster::Attempt& attempt, std::string_view prefix, std::string_view cursor,
                   std::string_view pattern, size_t count) {
  const Address& primary = attempt.map().shard_of(slot_of(prefix)).primary;
  const std::string layout = primary.host + ":" + std::to_string(primary.port) + "/";
  ScanPage page = attempt.node(primary).scan_with({"EVAL", slot_script, "1", probe_for(prefix)},
                                                  position_in(layout, cursor), pattern, count);
  if (!page.cursor.empty()) page.cursor.insert(0, layout);
  return page;
}

// Cursor: the map's fingerprint "/" the shard's index "/" its primary's cursor.
ScanPage scan_every_slot(Cluster::Attempt& attempt, std::string_view cursor,
                         std::string_view pattern, size_t count) {
  const std::deque<Shard>& shards = attempt.map().shards();
  const std::string layout = std::to_string(attempt.map().fingerprint()) + "/";
  const std::string_view position = position_in(layout, cursor);
  size_t index = 0;
  std::from_chars(position.data(), position.data() + position.size(), index);
  if (index >= shards.size()) throw InvalidArgument("the cursor is not one that a scan gave");
  ScanPage page = attempt.node(shards[index].primary)
                      .scan_with({"EVAL", node_script, "0", shards[index].slots},
                                 position.substr(position.find('/') + 1), pattern, count);
  if (page.cursor.empty()) ++index;
  if (index < shards.size()) page.cursor.insert(0, layout + std::to_string(index) + "/");
  return page;
}

}  // namespace

ScanPage scan_cluster(Cluster::Attempt& attempt, std::string_view cursor, std::string_view pattern,
                      size_t count) {
  const std::optional<std::string> prefix = tagged_prefix(pattern);
  return prefix ? scan_slot(attempt, *prefix, cursor, pattern, count)
                : scan_every_slot(attempt, cursor, pattern, count);
}

}  // namespace tenure::redis
