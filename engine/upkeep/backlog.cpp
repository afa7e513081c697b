#include "upkeep/backlog.h"

#include "layout/deadline.h"

#include <algorithm>

namespace tenure::engine {

void add_backlog(const Space& space, TimePoint now, DomainStats& stats) {
  const std::string& index = space.keys().due();
  const int64_t until = now.time_since_epoch().count();
  Batch batch;
  batch.add(Op::zcount, index, "-inf", until);
  // The tree that was erased first, and the one that expired first.
  batch.add(Op::zrangebyscore, index, "-inf", "(0", "WITHSCORES", "LIMIT", 0, 1);
  batch.add(Op::zrangebyscore, index, 0, until, "WITHSCORES", "LIMIT", 0, 1);
  Replies replies;
  space.read(batch, replies, "");
  stats.backlog += replies[0].integer();
  for (const Reply& first : {replies[1], replies[2]}) {
    if (first.items().empty()) continue;
    if (const std::optional<int64_t> score = to_integer(first.items()[1].text())) {
      stats.lag = std::max(stats.lag, Millis(until - due_since(*score)));
    }
  }
}

}  // namespace tenure::engine
