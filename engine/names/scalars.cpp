#include "names/scalars.h"

#include "graph/hold.h"
#include "layout/deadline.h"
#include "layout/head.h"
#include "names/assignment.h"

#include <absl/functional/function_ref.h>

namespace tenure::engine {
namespace {

bool is_leased(const Policy& policy) { return policy.kind() == Policy::Kind::leased; }

// Adds the commands, given the record's key and the scalar's policy: its old one, or, if the name
// may be absent, the one that it would be created with.
using Build = absl::FunctionRef<void(Batch&, std::string_view key, const Policy& current)>;

enum class Creates : uint8_t { yes, no };

bool try_write(const Space& space, std::string_view name, const std::optional<Policy>& given,
               Creates creates, Replies& replies, Build build) {
  if (given && is_leased(*given)) return false;
  const std::string key = space.keys().record(name);
  std::optional<Policy> found;
  while (true) {
    const Policy default_policy = space.known_default();
    const Policy current = found.value_or(given.value_or(default_policy));
    const std::string head = scalar_head(current);
    Batch batch;
    batch.guard(found ? expect::equals(head) : expect::equals_or_absent(head), Op::hget,
                Borrowed{key}, Borrowed{field::head});
    const size_t is_free =
        batch.guard(expect::absent(), Op::hget, Borrowed{key}, Borrowed{field::hold});
    if (!found && creates == Creates::yes) space.guard_default(batch, default_policy);
    build(batch, key, current);
    space.write(batch, replies, name);
    if (!replies.refused()) return true;

    const Reply& answer = replies.found();
    if (replies.failed_guard() == is_free) {
      wait_out_hold(space, key);
    } else if (replies.failed_guard() != 0) {
      space.learn_default(answer);
    } else if (answer.kind() == Reply::Kind::error) {
      throw_failure(answer, space.describe(name));
    } else if (answer.is_nil()) {
      found.reset();
    } else {
      const Head actual = Head::parse(answer.text());
      if (actual.kind != Head::Kind::scalar || is_leased(actual.policy)) return false;
      found = actual.policy;
    }
  }
}

}  // namespace

bool try_set_scalar(const Space& space, std::string_view name, std::string_view text,
                    const std::optional<Policy>& policy) {
  Replies replies;
  return try_write(space, name, policy, Creates::yes, replies,
                   [&](Batch& batch, std::string_view key, const Policy& current) {
                     const Policy next = policy.value_or(current);
                     batch.add(Op::hset, Borrowed{key}, Borrowed{field::head}, scalar_head(next),
                               Borrowed{field::value}, Borrowed{text}, Borrowed{field::updated},
                               NowPlus{});
                     batch.add(Op::hsetnx, Borrowed{key}, Borrowed{field::created}, NowPlus{});
                     const bool keeps_deadline = !policy && next.kind() == Policy::Kind::until;
                     const bool never_had_one = next == current && next == Policy::permanent();
                     if (keeps_deadline || never_had_one) return;
                     Deadline::starting(next).apply_to(batch, key);
                   });
}

std::optional<int64_t> try_increment(const Space& space, std::string_view name, int64_t by,
                                     const std::optional<Policy>& policy) {
  Replies replies;
  const bool done =
      try_write(space, name, policy, Creates::yes, replies,
                [&](Batch& batch, std::string_view key, const Policy& current) {
                  // It goes first, so that nothing else is written if it fails.
                  batch.add(Op::hincrby, Borrowed{key}, Borrowed{field::value}, by);
                  batch.add(Op::hset, Borrowed{key}, Borrowed{field::head}, scalar_head(current),
                            Borrowed{field::updated}, NowPlus{});
                  batch.add(Op::hsetnx, Borrowed{key}, Borrowed{field::created}, NowPlus{});
                  if (has_fixed_deadline(current)) {
                    Deadline::starting(current).apply_to(batch, key, "NX");
                  } else if (current != Policy::permanent()) {
                    Deadline::starting(current).apply_to(batch, key);
                  }
                });
  return done ? std::optional(replies[0].integer()) : std::nullopt;
}

std::optional<bool> try_erase_scalar(const Space& space, std::string_view name) {
  Replies replies;
  const bool done = try_write(
      space, name, std::nullopt, Creates::no, replies,
      [](Batch& batch, std::string_view key, const Policy&) { batch.add(Op::unlink, key); });
  return done ? std::optional(replies[0].integer() != 0) : std::nullopt;
}

}  // namespace tenure::engine
