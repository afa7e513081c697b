#include "layout/text.h"
#include "testing/shifted_time.h"

#include <tenure/store_wrapper.h>

#include <absl/strings/match.h>

#include <algorithm>
#include <deque>
#include <limits>
#include <vector>

namespace tenure::engine {
namespace {

constexpr int64_t millis_per_second = 1000;

bool reads_a_deadline(Op op) { return op == Op::pexpiretime || op == Op::expiretime; }

// The offset, in the unit of the deadlines that `op` takes or gives.
int64_t offset_for(Op op, Millis offset) {
  const bool in_seconds = op == Op::expireat || op == Op::expiretime;
  return offset.count() / (in_seconds ? millis_per_second : 1);
}

// A batch in the server's time. It borrows from the one that it was made from.
class ServerBatch {
 public:
  ServerBatch(const BatchView& batch, Millis offset)
      : offset_(offset), frees_memory_(batch.frees_memory) {
    for (const Guard& guard : batch.guards) {
      Expectation expected = guard.expected;
      if (reads_a_deadline(guard.read.op) && expected.test != Expectation::Test::lacks_prefix) {
        expected.operand = earlier(expected.operand, guard.read.op);
      }
      guards_.push_back({translated(guard.read), expected});
    }
    for (const Command& command : batch.commands) commands_.push_back(translated(command));
  }

  BatchView view() const { return {guards_, commands_, frees_memory_}; }

 private:
  // If the argument at `index` is a deadline, the command that takes one in the same unit.
  static std::optional<Op> deadline_at(const Command& command, size_t index) {
    const Op op = command.op;
    if (op == Op::pexpireat || op == Op::expireat) {
      return index == 1 ? std::optional(op) : std::nullopt;
    }
    const bool follows_an_option = (op == Op::set && index > 2) || (op == Op::getex && index > 1);
    if (!follows_an_option) return std::nullopt;
    const absl::string_view option = piece(command.args[index - 1]);
    if (absl::EqualsIgnoreCase(option, "PXAT")) return Op::pexpireat;
    if (absl::EqualsIgnoreCase(option, "EXAT")) return Op::expireat;
    return std::nullopt;
  }

  // A deadline that counts from the server's `now` is right as it is, and so is absolute data.
  Command translated(const Command& command) {
    std::vector<std::string_view>& args =
        args_.emplace_back(command.args.begin(), command.args.end());
    for (size_t i = 0; i < args.size(); ++i) {
      const bool is_relative =
          i < std::numeric_limits<uint32_t>::digits && ((command.relative_times >> i) & 1U) != 0;
      const std::optional<Op> deadline = deadline_at(command, i);
      if (deadline && !is_relative) args[i] = earlier(args[i], *deadline);
      if (!deadline && is_relative) args[i] = later(args[i]);
    }
    return {command.op, args, command.relative_times};
  }

  // What is no positive number has a meaning of its own, or is an error, and stays.
  std::string_view earlier(std::string_view deadline, Op op) {
    const int64_t number = to_integer(deadline).value_or(0);
    if (number <= 0) return deadline;
    return texts_.emplace_back(cat(std::max<int64_t>(1, number - offset_for(op, offset_))));
  }

  std::string_view later(std::string_view millis) {
    const std::optional<int64_t> number = to_integer(millis);
    if (!number || *number > (Millis::max() - offset_).count()) return millis;
    return texts_.emplace_back(cat(*number + offset_.count()));
  }

  Millis offset_;
  bool frees_memory_;
  std::deque<std::string> texts_;
  std::deque<std::vector<std::string_view>> args_;
  std::vector<Guard> guards_;
  std::vector<Command> commands_;
};

void add_copy(const Reply& reply, Replies& to) {
  switch (reply.kind()) {
    case Reply::Kind::nil:
      return to.add_nil(reply.form());
    case Reply::Kind::integer:
      return to.add_integer(reply.integer());
    case Reply::Kind::text:
      return to.add_text(reply.text(), reply.form());
    case Reply::Kind::status:
      return to.add_status(reply.text());
    case Reply::Kind::error:
      return to.add_error(reply.text());
    case Reply::Kind::array:
      to.add_array(reply.items().size(), reply.form());
      for (const Reply& item : reply.items()) add_copy(item, to);
  }
}

void add_in_callers_time(const Reply& reply, Op op, Millis offset, Replies& to) {
  if (!reads_a_deadline(op) || reply.integer() <= 0) return add_copy(reply, to);
  to.add_integer(reply.integer() + offset_for(op, offset));
}

StoreSettings on_clock(StoreSettings settings, std::shared_ptr<Clock> clock) {
  settings.clock = std::move(clock);
  settings.active_expiry = false;
  return settings;
}

class ShiftedStore final : public StoreWrapper {
 public:
  ShiftedStore(const std::shared_ptr<Store>& store, std::shared_ptr<ShiftedTime> time)
      : StoreWrapper(store, on_clock(store->settings(), time)), time_(std::move(time)) {}

  void execute(const BatchView& batch, Replies& replies) override {
    const auto still = time_->hold_still();
    const Millis offset = time_->offset();
    Replies answers;
    wrapped_store().execute(ServerBatch(batch, offset).view(), answers);
    if (const std::optional<size_t> guard = answers.failed_guard()) {
      replies.start(1);
      add_in_callers_time(answers.found(), batch.guards[*guard].read.op, offset, replies);
      return replies.refuse(*guard);
    }
    replies.start(answers.size());
    for (size_t i = 0; i < answers.size(); ++i) {
      add_in_callers_time(answers[i], batch.commands[i].op, offset, replies);
    }
  }

  TimePoint now() override { return wrapped_store().now() + time_->offset(); }

 private:
  std::shared_ptr<ShiftedTime> time_;
};

}  // namespace

std::shared_ptr<Store> shifted_store(const std::shared_ptr<Store>& store,
                                     std::shared_ptr<ShiftedTime> time) {
  return std::make_shared<ShiftedStore>(store, std::move(time));
}

}  // namespace tenure::engine
