#include "names/assignment.h"

#include "graph/live.h"
#include "graph/plan.h"
#include "layout/change.h"
#include "layout/names.h"
#include "runtime/worker.h"
#include "values/element.h"

namespace tenure::engine {
namespace {

// In Plan::weight: some 2,500 small containers or 60,000 scalars, and tens of milliseconds of a
// Redis's time.
constexpr size_t piece_weight = 60'000;
// How long after its last piece a draft counts as abandoned.
constexpr Millis draft_grace{60'000};

[[noreturn]] void throw_draft_lost(const Space& space, std::string_view name) {
  throw Unavailable(cat(space.describe(name), ": the write was paused for so long that its first ",
                        "pieces were reclaimed"));
}

// The policy of a scalar that replaces what has the head `old`. None stands for the default.
std::optional<Policy> policy_for_scalar(const Head& old, const std::optional<Policy>& given) {
  const bool inherits =
      !given && old.kind == Head::Kind::scalar && old.policy.kind() != Policy::Kind::leased;
  return inherits ? old.policy : given;
}

// Sends a draft's writes in batches of bounded weight.
class Pieces {
 public:
  Pieces(const Space& space, std::string_view name, std::string_view id)
      : space_(space), name_(name), id_(id), marker_(space.keys().record(id)) {
    batch_.add(Op::hset, marker_, field::head, draft_head);
  }

  Batch& batch_for(size_t weight) {
    if (weight_ > 0 && weight_ + weight > piece_weight) send();
    weight_ += weight;
    return batch_;
  }

  void send() {
    batch_.guard(expect::lacks_prefix(Space::deleting_prefix), Op::hget, space_.keys().settings(),
                 field::policy);
    batch_.guard(expect::present(), Op::hget, space_.keys().settings(), field::policy);
    const size_t marker_guard = batch_.guard(
        started_ ? expect::equals(draft_head) : expect::absent(), Op::hget, marker_, field::head);
    Deadline::after(draft_grace).schedule(batch_, space_.keys(), id_);
    Replies replies;
    space_.write(batch_, replies, name_);
    if (replies.failed_guard() == marker_guard) throw_draft_lost(space_, name_);
    if (replies.refused()) space_.learn_default(replies.found());
    batch_.clear();
    weight_ = 0;
    started_ = true;
  }

 private:
  const Space& space_;
  std::string_view name_;
  std::string_view id_;
  std::string marker_;
  Batch batch_;
  size_t weight_ = 0;
  bool started_ = false;
};

}  // namespace

bool has_passed(const Space& space, const Policy& until) {
  const TimePoint now = space.store().now();
  if (until.deadline() > now + Lifetime::longest) {
    throw InvalidArgument("a deadline can be at most 100 years away");
  }
  return until.deadline() <= now;
}

void check_policy(const Space& space, const std::optional<Policy>& policy) {
  if (!policy || policy->kind() != Policy::Kind::until || !has_passed(space, *policy)) return;
  throw InvalidArgument(cat("the policy '", to_string(*policy), "' has already run out"));
}

Assignment::Assignment(const Space& space, std::string_view name, const Value& value,
                       const std::optional<Policy>& policy, size_t element_limit)
    : space_(space), name_(name), value_(value), policy_(policy) {
  check_object_name(name);
  if (value.is_gone()) {
    throw InvalidArgument(cat(space.describe(name), " cannot be assigned an object that is gone"));
  }
  if (value.is_live() && policy) {
    throw InvalidArgument(cat(space.describe(name), " would be an alias, which has no policy of ",
                              "its own; store a snapshot() for a copy that does"));
  }
  if (value.is_scalar()) {
    text_ = encode_scalar(value);
  } else if (!value.is_live()) {
    text_ = new_id(value.type());
    plan_.emplace(space, name, element_limit).add_contents(value);
  }
}

Assignment::~Assignment() {
  if (!drafted_) return;
  run_reporting(space_.store(), [&] {
    Batch batch;
    batch.guard(expect::equals(draft_head), Op::hget, space_.keys().record(text_), field::head);
    Deadline::passed().schedule(batch, space_.keys(), text_);
    batch.mark_as_freeing_memory();
    space_.store().run(batch);
  });
}

bool Assignment::is_large() const { return plan_ && plan_->weight() > piece_weight; }

void Assignment::write_draft() {
  transact(space_, name_, [&](Transaction& txn) { plan_->bind(txn); });
  plan_->pin();
  drafted_ = true;
  Pieces pieces(space_, name_, text_);
  const auto batch_for = [&](size_t weight) -> Batch& { return pieces.batch_for(weight); };
  plan_->write_members({text_, 1, text_, name_}, batch_for);
  plan_->write_texts(value_.type(), space_.keys().elements(text_), batch_for);
  pieces.send();
}

void Assignment::want(Transaction& txn) const {
  txn.want_default_policy();
  Record& old = txn.want(name_);
  // A tree usually replaces a tree, which must not be referred to.
  if (plan_ && !plan_->is_flat() && !old.is_loaded()) txn.want_first_referrers(old);
  if (value_.is_live()) want_live(txn, *value_.live());
  if (drafted_) txn.want(text_);
  if (policy_ && policy_->kind() == Policy::Kind::leased) txn.want(lease_name(*policy_));
}

Node& Assignment::apply(Transaction& txn) {
  want(txn);
  txn.default_policy();
  if (value_.is_scalar()) return apply_scalar(txn);
  return value_.is_live() ? apply_alias(txn) : apply_container(txn);
}

Node& Assignment::apply_scalar(Transaction& txn) {
  const Record& old = txn.record(name_);
  const Policy policy = policy_for_scalar(old.head, policy_).value_or(txn.default_policy());
  Node* scalar = nullptr;
  if (old.is(Head::Kind::scalar)) {
    scalar = txn.named(name_);
    stamp_change(txn.writes(), old.key, any_scalar);
  } else {
    txn.erase_name(name_);
    scalar = &txn.create_root(name_, "");
  }
  txn.write(Op::hset, old.key, field::value, Borrowed{text_});
  if (old.is(Head::Kind::scalar) && !policy_ && policy.kind() == Policy::Kind::until) {
    return *scalar;
  }
  txn.set_lifetime(*scalar, policy);
  return *scalar;
}

Node& Assignment::apply_alias(Transaction& txn) {
  Node& target = resolve_live(txn, *value_.live());
  if (target.was.name == name_) return target;
  txn.erase_name(name_);
  txn.create_alias(name_, target);
  return target;
}

Node& Assignment::apply_container(Transaction& txn) {
  if (drafted_ && !txn.record(text_).is(Head::Kind::draft)) throw_draft_lost(space_, name_);
  txn.erase_name(name_);
  Node& root = txn.create_root(name_, text_);
  if (drafted_) {
    plan_->bind(txn);
    plan_->link(txn, root);
    txn.write(Op::rename, txn.keys().elements(text_), txn.keys().elements(name_));
    // Tracking replaces the marker and the draft's due entry.
    txn.track(root);
  } else {
    plan_->attach(txn, root);
    plan_->write_texts(txn, root);
  }
  txn.set_lifetime(root, policy_.value_or(txn.default_policy()));
  return root;
}

}  // namespace tenure::engine
