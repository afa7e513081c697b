#include "support/sentinel_group.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <stdexcept>

namespace tenure::test {
namespace {

// The value after the first `name` in a flattened reply.
std::string field(const std::vector<std::string>& reply, const std::string& name) {
  const auto found = std::ranges::find(reply, name);
  return found == reply.end() ? "" : *(found + 1);
}

bool knows_everyone(const RedisServer& sentinel) {
  return field(sentinel.command({"SENTINEL", "MASTER", "main"}), "num-other-sentinels") == "2" &&
         field(sentinel.command({"SENTINEL", "REPLICAS", "main"}), "master-link-status") == "ok";
}

}  // namespace

SentinelGroup& SentinelGroup::shared() {
  static SentinelGroup group;
  group.primary.command({"DEBUG", "SET-ACTIVE-EXPIRE", "0"});
  return group;
}

SentinelGroup::SentinelGroup()
    : primary({.tcp = true, .config = {"repl-diskless-sync no"}}),
      replica({.tcp = true,
               .config = {"repl-diskless-sync no",
                          absl::StrCat("replicaof 127.0.0.1 ", primary.port())}}) {
  for (int i = 0; i < 3; ++i) {
    sentinels.emplace_back(RedisServerOptions{
        .tcp = true,
        .config = {absl::StrCat("sentinel monitor main 127.0.0.1 ", primary.port(), " 2"),
                   "sentinel down-after-milliseconds main 600000",
                   "sentinel failover-timeout main 4000"},
        .sentinel = true});
    sentinels.back().command(
        {"SENTINEL", "DEBUG", "info-period", "200", "publish-period", "200", "tilt-period", "500"});
  }
  if (!eventually([&] { return std::ranges::all_of(sentinels, knows_everyone); })) {
    throw std::runtime_error("the Sentinels did not find each other and the replica");
  }
}

std::string SentinelGroup::url() const {
  return absl::StrCat("redis+sentinel://127.0.0.1:", sentinels[0].port(),
                      ",127.0.0.1:", sentinels[1].port(), ",127.0.0.1:", sentinels[2].port(),
                      "/main");
}

void SentinelGroup::fail_over() const {
  // One Sentinel is told to fail over. Another that hears of it late would make the new primary a
  // replica again, so from here on that server can only be promoted.
  replica.command(
      {"ACL", "SETUSER", "default", "-slaveof", "-replicaof", "+slaveof|no", "+replicaof|no"});
  const bool promoted = eventually([&] {
    const auto named = sentinels[0].command({"SENTINEL", "GET-MASTER-ADDR-BY-NAME", "main"});
    if (named.at(1) == std::to_string(replica.port())) return true;
    try {
      sentinels[0].command({"SENTINEL", "FAILOVER", "main"});
    } catch (const std::runtime_error&) {
      return false;  // One is in progress, or the replica's last report is too old.
    }
    return false;
  });
  if (!promoted) throw std::runtime_error("the replica was not promoted");
}

}  // namespace tenure::test
