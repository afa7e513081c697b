// The loop around a transaction: trying again, and what keeps a long operation from starving.

#include "graph/hold.h"
#include "graph/transaction.h"
#include "runtime/random.h"
#include "runtime/worker.h"

#include <algorithm>
#include <thread>

namespace tenure::engine {
namespace {

// Most conflicts are over at the next try, and a hold costs everyone round trips.
constexpr int losses_before_holding = 3;
// How long others wait for a hold: long enough for the attempt, short if its holder has died.
constexpr Millis least_patience{1000};
constexpr int patience_per_attempt = 4;
// Both must be passed before an operation gives up.
constexpr int most_losses = 20;
constexpr Millis longest_struggle{60'000};

// Whether the store failed, rather than the operation, whose error may come from a torn view.
bool is_store_failure(const Error& error) {
  return dynamic_cast<const Unavailable*>(&error) != nullptr ||
         dynamic_cast<const OutcomeUnknown*>(&error) != nullptr ||
         dynamic_cast<const StorageError*>(&error) != nullptr;
}

// What an operation does between attempts, so that it gets its turn in the end.
class Contention {
 public:
  Contention(const Space& space, Transaction::Holding holding)
      : space_(space), holding_(holding), hold_(space) {}

  std::string_view own_hold() const { return hold_.text(); }

  void wait_for(const Blocked& blocked) {
    hold_.release();
    wait_out_hold(space_, blocked.key);
  }

  void after_loss(const Transaction& lost, std::string_view subject) {
    const SteadyTime now = SteadyClock::now();
    if (++losses_ == 1) first_loss_ = attempt_start_ = now;
    if (losses_ > most_losses && now - first_loss_ > longest_struggle) {
      throw Unavailable(cat(space_.describe(subject), ": other writers keep changing it"));
    }
    longest_attempt_ = std::max(longest_attempt_, std::chrono::ceil<Millis>(now - attempt_start_));
    if (losses_ >= losses_before_holding && !take_holds(lost)) back_off();
    attempt_start_ = SteadyClock::now();
  }

 private:
  bool take_holds(const Transaction& lost) {
    if (space_.store().settings().read_only) return false;
    std::vector<Hold::Tree> trees;
    for (const Record* tree : lost.trees()) {
      const Transaction::Holding kind =
          tree->is(Head::Kind::lease) ? Transaction::Holding::leases : Transaction::Holding::trees;
      if (kind != holding_) continue;
      trees.push_back({std::string(tree->key), std::string(tree->head_text)});
    }
    if (trees.empty()) return false;
    // An attempt that lost early says little of a whole one, so the patience grows with each loss.
    const int holds_taken = losses_ - losses_before_holding + 1;
    try {
      hold_.take(std::move(trees),
                 holds_taken * std::max(least_patience, patience_per_attempt * longest_attempt_));
    } catch (const Error&) {
      // A store that takes no writes, say on a full disk, has no writers to hold off either. Any
      // other failure shows in the next attempt, as what it means for the caller.
      return false;
    }
    return true;
  }

  void back_off() const {
    const uint64_t longest_micros = uint64_t{4} << std::min(losses_, 10);
    std::this_thread::sleep_for(std::chrono::microseconds(random_bits() % longest_micros));
  }

  const Space& space_;
  Transaction::Holding holding_;
  Hold hold_;
  int losses_ = 0;
  SteadyTime first_loss_;
  SteadyTime attempt_start_;
  Millis longest_attempt_{0};
};

}  // namespace

void transact(const Space& space, std::string_view subject,
              absl::FunctionRef<void(Transaction&)> body, Transaction::Holding holding) {
  Contention contention(space, holding);
  for (bool is_first = true;; is_first = false) {
    Transaction transaction(space, subject);
    if (is_first) transaction.allow_guesses();
    bool prepared = false;
    try {
      body(transaction);
      transaction.prepare(holding, contention.own_hold());
      prepared = true;
      transaction.send();
      return;
    } catch (const Conflict&) {
      // Try again.
    } catch (const Blocked& blocked) {
      contention.wait_for(blocked);
    } catch (const Error& error) {
      if (prepared || is_store_failure(error) || transaction.is_consistent()) throw;
    }
    contention.after_loss(transaction, subject);
  }
}

}  // namespace tenure::engine
