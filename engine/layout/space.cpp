#include "layout/space.h"

#include "layout/head.h"

#include <tenure/detail/in_process.h>
#include <tenure/uri.h>

namespace tenure::engine {
namespace {

bool can_be_default(const Policy& policy) {
  return policy.kind() != Policy::Kind::until && policy.kind() != Policy::Kind::leased;
}

}  // namespace

void check_default_policy(const Policy& policy) {
  if (can_be_default(policy)) return;
  throw InvalidArgument(
      cat("a default policy is permanent, ttl or sliding, not ", to_string(policy)));
}

void throw_overflow(std::string_view subject) {
  throw InvalidArgument(cat(subject, ": the increment would overflow a 64-bit integer"));
}

void throw_not_an_integer(std::string_view subject) {
  throw TypeError(cat(subject, ": only an integer can be incremented"));
}

void throw_failure(const Reply& error, std::string_view subject) {
  const std::string_view text = error.text();
  if (text.ends_with("would overflow")) throw_overflow(subject);
  if (text.ends_with("hash value is not an integer")) throw_not_an_integer(subject);
  throw Corruption(cat(subject, ": its keys are not as Tenure wrote them: ", text));
}

Space::Space(std::shared_ptr<Store> store, std::string_view domain_name, std::string_view name)
    : store_(std::move(store)),
      domain_name_(domain_name),
      name_(name),
      keys_(domain_name, name),
      is_in_process_(dynamic_cast<detail::InProcess*>(store_.get()) != nullptr) {}

Space::Space(std::shared_ptr<Store> store, std::string_view domain_name, std::string_view name,
             std::shared_ptr<OpenDomain> domain, Activity& activity)
    : Space(std::move(store), domain_name, name) {
  domain_ = std::move(domain);
  activity_ = &activity;
}

std::string Space::uri(std::string_view object) const {
  return Uri{domain_name_, name_, std::string(object)}.to_string();
}

void Space::read(const BatchView& batch, Replies& replies, std::string_view object) const {
  store_->execute(batch, replies);
  if (replies.size() == 0) return;
  const Reply& last = replies[replies.size() - 1];
  if (last.kind() == Reply::Kind::error) throw_failure(last, describe(object));
}

void Space::write(const BatchView& batch, Replies& replies, std::string_view object) const {
  // Reading first keeps the cache line shared between writers.
  if (activity_ != nullptr && !activity_->wrote.load(std::memory_order_relaxed)) {
    activity_->wrote = true;
  }
  read(batch, replies, object);
}

void Space::note_containers_made(size_t count) const {
  if (activity_ != nullptr) activity_->containers_made += count;
}

Policy Space::known_default() const {
  const int64_t millis = known_default_.load(std::memory_order_relaxed);
  if (millis == 0) return Policy::permanent();
  return PolicyAccess::make(millis > 0 ? Policy::Kind::ttl : Policy::Kind::sliding,
                            std::abs(millis));
}

Policy Space::learn_default(const Reply& stored) const {
  if (stored.is_nil() || stored.text().starts_with(deleting_prefix)) {
    throw NotFound(cat("the domain ", domain_name_, " has no namespace ", name_));
  }
  const std::optional<Policy> policy = decode_policy(stored.text());
  if (!policy || !can_be_default(*policy)) {
    throw Corruption(cat("the namespace ", name_, " has a damaged default policy"));
  }
  const int64_t millis = policy->duration().count();
  known_default_ = policy->kind() == Policy::Kind::sliding ? -millis : millis;
  return *policy;
}

size_t Space::guard_default(Batch& batch, const Policy& policy) const {
  return batch.guard(expect::equals(encode_policy(policy)), Op::hget, Borrowed{keys_.settings()},
                     Borrowed{field::policy});
}

}  // namespace tenure::engine
