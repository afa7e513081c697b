#include "names/scalars.h"

#include "graph/hold.h"
#include "layout/deadline.h"
#include "layout/head.h"
#include "values/element.h"

#include <absl/functional/function_ref.h>

#include <algorithm>
#include <vector>

namespace tenure::engine {
namespace {

bool is_leased(const Policy& policy) { return policy.kind() == Policy::Kind::leased; }

// None if the head is not that of a scalar without a lease.
std::optional<Policy> plain_scalar_policy(std::string_view text) {
  const Head head = Head::parse(text);
  if (head.kind != Head::Kind::scalar || is_leased(head.policy)) return std::nullopt;
  return head.policy;
}

size_t guard_not_held(Batch& batch, std::string_view key) {
  return batch.guard(expect::absent(), Op::hget, Borrowed{key}, Borrowed{field::hold});
}

// A scalar's record, as one attempt at a write expects it to be.
struct Attempt {
  Borrowed key;
  Policy policy;  // Its old one, or, if it may be absent, the one that it would be created with.
  std::string head;
  bool may_be_absent;
  std::optional<size_t> dated = std::nullopt;  // The reply that says whether it was absent.

  // Follows the command that creates the record, and goes before any deadline.
  void date_if_new(Batch& batch) {
    if (may_be_absent) dated = batch.add(Op::hsetnx, key, Borrowed{field::created}, NowPlus{});
  }
};

// Adds the commands.
using Build = absl::FunctionRef<void(Batch&, Attempt&)>;

// Whether the write may create the name, and so depends on the namespace and its default.
enum class Creates : uint8_t { yes, no };

// Sends the write until its guess about the record is right. Returns false, with nothing written,
// if the name holds more than a plain scalar.
bool try_write(const Space& space, std::string_view name, const std::optional<Policy>& given,
               Creates creates, Replies& replies, Build build) {
  if (given && is_leased(*given)) return false;
  const std::string key = space.keys().record(name);
  // A batch that may create the name locks the namespace's record, as do all others of its kind. So
  // where a wrong guess is cheap, a thread that has been updating names expects to update this one.
  thread_local bool has_been_updating = false;
  std::optional<Policy> found;
  if (creates == Creates::yes && space.is_in_process() && has_been_updating) {
    found = given.value_or(space.known_default());
  }
  while (true) {
    const Policy default_policy = space.known_default();
    const Policy current = found.value_or(given.value_or(default_policy));
    Attempt attempt{{key}, current, scalar_head(current), /*may_be_absent=*/!found};
    Batch batch;
    batch.guard(found ? expect::equals(attempt.head) : expect::equals_or_absent(attempt.head),
                Op::hget, attempt.key, Borrowed{field::head});
    const size_t is_free = guard_not_held(batch, key);
    if (!found && creates == Creates::yes) space.guard_default(batch, default_policy);
    build(batch, attempt);
    space.write(batch, replies, name);
    if (!replies.refused()) {
      if (creates == Creates::yes) {
        has_been_updating = !attempt.dated || replies[*attempt.dated].integer() == 0;
      }
      return true;
    }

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
      found = plain_scalar_policy(answer.text());
      if (!found) return false;
    }
  }
}

// `stamp` is the field that takes the time.
void add_assignment(Batch& batch, Attempt& attempt, std::string_view text, std::string_view stamp,
                    const std::optional<Policy>& given) {
  const Policy next = given.value_or(attempt.policy);
  const bool keeps_policy = next == attempt.policy;
  if (!keeps_policy) attempt.head = scalar_head(next);
  batch.add(Op::hset, attempt.key, Borrowed{field::head}, Borrowed{attempt.head},
            Borrowed{field::value}, Borrowed{text}, Borrowed{stamp}, NowPlus{});
  attempt.date_if_new(batch);
  const bool keeps_deadline = !given && next.kind() == Policy::Kind::until;
  const bool never_had_one = keeps_policy && next == Policy::permanent();
  if (keeps_deadline || never_had_one) return;
  Deadline::starting(next).apply_to(batch, attempt.key.text);
}

}  // namespace

bool try_set_scalar(const Space& space, std::string_view name, std::string_view text,
                    const std::optional<Policy>& policy) {
  const auto build = [&](Batch& batch, Attempt& attempt) {
    add_assignment(batch, attempt, text, field::updated, policy);
  };
  Replies replies;
  return try_write(space, name, policy, Creates::yes, replies, build);
}

bool try_set_scalars(const Space& space, std::span<const std::pair<std::string, Value>> entries,
                     const std::optional<Policy>& policy) {
  if (policy && is_leased(*policy)) return false;
  if (!std::ranges::all_of(entries, [](const auto& entry) { return entry.second.is_scalar(); })) {
    return false;
  }
  const std::string_view subject = entries.front().first;
  Batch reads;
  for (const auto& [name, value] : entries) {
    reads.add(Op::hget, space.keys().record(name), Borrowed{field::head});
  }
  const size_t settings =
      reads.add(Op::hget, Borrowed{space.keys().settings()}, Borrowed{field::policy});
  Replies heads;
  space.read(reads, heads, subject);
  const Policy default_policy = space.learn_default(heads[settings]);

  Batch batch;
  space.guard_default(batch, default_policy);
  // The batch points into these two.
  std::vector<std::string> texts;
  std::vector<Attempt> attempts;
  texts.reserve(entries.size());
  attempts.reserve(entries.size());
  for (size_t i = 0; i < entries.size(); ++i) {
    const std::string_view key = reads.view().commands[i].args[0];
    const bool exists = !heads[i].is_nil();
    const std::optional<Policy> current =
        exists ? plain_scalar_policy(heads[i].text()) : policy.value_or(default_policy);
    if (!current) return false;
    batch.guard(exists ? expect::equals(heads[i].text()) : expect::absent(), Op::hget,
                Borrowed{key}, Borrowed{field::head});
    if (exists) guard_not_held(batch, key);
    texts.push_back(encode_scalar(entries[i].second));
    attempts.push_back({{key}, *current, scalar_head(*current), /*may_be_absent=*/false});
    add_assignment(batch, attempts.back(), texts.back(), exists ? field::updated : field::created,
                   policy);
  }
  Replies replies;
  space.write(batch, replies, subject);
  return !replies.refused();
}

std::optional<int64_t> try_increment(const Space& space, std::string_view name, int64_t by,
                                     const std::optional<Policy>& policy) {
  const auto build = [&](Batch& batch, Attempt& attempt) {
    // It goes first, so that nothing else is written if it fails.
    batch.add(Op::hincrby, attempt.key, Borrowed{field::value}, by);
    batch.add(Op::hset, attempt.key, Borrowed{field::head}, Borrowed{attempt.head},
              Borrowed{field::updated}, NowPlus{});
    attempt.date_if_new(batch);
    if (has_fixed_deadline(attempt.policy)) {
      Deadline::starting(attempt.policy).apply_to(batch, attempt.key.text, "NX");
    } else if (attempt.policy != Policy::permanent()) {
      Deadline::starting(attempt.policy).apply_to(batch, attempt.key.text);
    }
  };
  Replies replies;
  const bool done = try_write(space, name, policy, Creates::yes, replies, build);
  return done ? std::optional(replies[0].integer()) : std::nullopt;
}

std::optional<bool> try_erase_scalar(const Space& space, std::string_view name) {
  Replies replies;
  const bool done =
      try_write(space, name, std::nullopt, Creates::no, replies,
                [](Batch& batch, const Attempt& attempt) { batch.add(Op::unlink, attempt.key); });
  return done ? std::optional(replies[0].integer() != 0) : std::nullopt;
}

}  // namespace tenure::engine
