#include "soak_work.h"

#include <gtest/gtest.h>

#include <string>

namespace tenure::test {
namespace {

using namespace std::chrono_literals;

// Large enough for a directory to fold its journal every minute, and to compact every few folds.
constexpr size_t attachment_size = 32 << 10;

std::string named(const char* kind, int64_t number) { return kind + std::to_string(number); }

Value job(int64_t number) { return Map{{"id", number}, {"parts", Array{number, "part"}}}; }

}  // namespace

SoakWork::SoakWork(const Namespace& ns, Millis lifetime)
    : ns_(ns),
      lifetime_(lifetime),
      attachment_(Bytes(std::string(attachment_size, 'x'))),
      todo_(ns.get_or_create("todo", Array{}).as<List>()),
      doing_(ns.get_or_create("doing", Array{}).as<List>()),
      consumer_([this](const std::stop_token& stop) { EXPECT_NO_THROW(consume(stop)); }) {}

void SoakWork::visit(int64_t number) {
  try {
    make_trees(number);
  } catch (const ObjectGone&) {
    ++overtaken_;
  } catch (const NotFound&) {
    ++overtaken_;
  }
  todo_.push_back(job(queued_++));
  coordinate(number);
}

void SoakWork::close() {
  consumer_ = {};
  ns_.erase("todo");
  ns_.erase("doing");
}

void SoakWork::make_trees(int64_t number) const {
  const std::string session = named("session:", number);
  const Value address = Value::shared(Map{{"city", "Oslo"}});
  ns_.set(session, Map{{"cart", Array{"tea"}}, {"home", address}, {"billing", address}},
          Policy::sliding(lifetime_));
  const List cart = ns_.dict(session).list("cart");
  cart.push_back(Map{{"item", number}});
  // Nobody erases this alias, and the order outlasts the cart that it refers to.
  ns_.set(named("cart:", number), cart);
  ns_.set(named("order:", number), Map{{"cart", ref(cart)}, {"scan", attachment_}},
          Policy::ttl(2 * lifetime_));

  // These names are assigned again while they live.
  ns_.set(named("page:", number % 3), Array{number, ValueSet{"a", "b"}}, Policy::ttl(lifetime_));
  ns_.set("latest", cart);
  ns_.increment(named("rate:", number / 4), 1, Policy::ttl(lifetime_));
}

void SoakWork::coordinate(int64_t number) const {
  const Lock lock = ns_.lock(named("task:", number));
  const Lease lease = ns_.grant_lease(1min);
  ns_.set(named("worker:", number), Map{{"token", static_cast<int64_t>(lock.token())}}, lease);
}

void SoakWork::consume(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    if (!todo_.wait_move_to(doing_, 1s, stop)) continue;
    EXPECT_EQ(doing_.wait_pop_front(1s), job(done_));
    if (done_ % 4 == 0) {
      // A wait that nobody answers, on a list that is never seen again.
      const std::string replies = named("replies:", done_);
      EXPECT_FALSE(ns_.get_or_create(replies, Array{}).as<List>().wait_pop_front(2ms));
      ns_.erase(replies);
    }
    ++done_;
  }
}

}  // namespace tenure::test
