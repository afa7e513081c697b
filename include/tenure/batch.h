#pragma once

#include <tenure/clock.h>
#include <tenure/command.h>
#include <tenure/detail/arena.h>
#include <tenure/export.h>

#include <concepts>
#include <memory>
#include <span>
#include <string_view>
#include <type_traits>

namespace tenure {

// A test on the answer to a read. An integer answer is compared as its decimal text, and "absent"
// is a nil answer. An error or an array passes no test.
struct Expectation {
  enum class Test : uint8_t { equals, equals_or_absent, absent, present, lacks_prefix, at_most };

  Test test;
  std::string_view operand = {};
};

namespace expect {
inline Expectation equals(std::string_view text) { return {Expectation::Test::equals, text}; }
inline Expectation equals_or_absent(std::string_view text) {
  return {Expectation::Test::equals_or_absent, text};
}
inline Expectation absent() { return {Expectation::Test::absent}; }
inline Expectation present() { return {Expectation::Test::present}; }
// An absent answer lacks every prefix.
inline Expectation lacks_prefix(std::string_view prefix) {
  return {Expectation::Test::lacks_prefix, prefix};
}
// The answer is an integer reply, such as a size, no larger than this decimal number.
inline Expectation at_most(std::string_view number) { return {Expectation::Test::at_most, number}; }
}  // namespace expect

// A read, and the test that its answer must pass for the batch to run.
struct Guard {
  Command read;
  Expectation expected;
};

// Guards and commands, run atomically at one `now`. If a guard fails, no command runs. A command
// that fails ends the batch, and those before it are not rolled back. This view owns nothing.
struct BatchView {
  std::span<const Guard> guards;
  std::span<const Command> commands;
  // The batch exists to free memory, so it runs when memory is full even if a command of it grows.
  bool frees_memory = false;
};

// An argument that stands for the batch's `now` plus `offset`, in milliseconds since the epoch. It
// can be any of a command's first 32 arguments, but not a key.
struct NowPlus {
  Millis offset{0};
};

// An argument that Batch does not copy. The text must outlive the batch.
struct Borrowed {
  std::string_view text;
};

// Builds and owns a batch, on one thread; a small one needs no allocation. An argument is text, an
// integer, NowPlus, Borrowed, or a sized range of those.
//
//   Batch batch;
//   batch.guard(expect::equals("draft"), Op::hget, "post", "state");
//   batch.add(Op::hset, "post", "state", "live", "since", NowPlus{});
//   if (store->run(batch).refused()) ...
class TENURE_API Batch {
 public:
  // Returns the guard's index.
  template <class... Args>
  size_t guard(Expectation expected, Op op, const Args&... args) {
    return push(guards_, {make(op, args...), {expected.test, arena_.copy(expected.operand)}});
  }

  // Returns the index of the command's reply.
  template <class... Args>
  size_t add(Op op, const Args&... args) {
    return push(commands_, make(op, args...));
  }

  // See BatchView::frees_memory.
  void mark_as_freeing_memory() { frees_memory_ = true; }
  bool empty() const { return guards_.size == 0 && commands_.size == 0; }

  void clear() {
    arena_.reset();
    guards_ = {};
    commands_ = {};
    frees_memory_ = false;
  }

  // Valid until the batch next changes.
  BatchView view() const {
    return {{guards_.items, guards_.size}, {commands_.items, commands_.size}, frees_memory_};
  }
  operator BatchView() const { return view(); }

 private:
  template <class T>
  struct Items {
    T* items = nullptr;
    size_t size = 0;
    size_t capacity = 0;
  };

  struct Draft {
    std::string_view* args;
    size_t size = 0;
    uint32_t relative_times = 0;
  };

  template <class T>
  static constexpr bool is_range =
      !std::convertible_to<const T&, std::string_view> && requires(const T& t) { std::size(t); };

  template <class T>
  size_t push(Items<T>& list, const T& item) {
    if (list.size == list.capacity) {
      list.capacity = list.capacity == 0 ? 6 : 2 * list.capacity;
      T* grown = arena_.allocate<T>(list.capacity);
      std::uninitialized_copy_n(list.items, list.size, grown);
      list.items = grown;
    }
    std::construct_at(list.items + list.size, item);
    return list.size++;
  }

  template <class... Args>
  Command make(Op op, const Args&... args) {
    Draft draft{arena_.allocate<std::string_view>((count(args) + ... + 0))};
    (put(draft, args), ...);
    return {op, {draft.args, draft.size}, draft.relative_times};
  }

  template <class T>
  static size_t count(const T& arg) {
    if constexpr (is_range<T>) {
      return std::size(arg);
    } else {
      return 1;
    }
  }

  static void put(Draft& draft, Borrowed arg) {
    std::construct_at(draft.args + draft.size++, arg.text);
  }
  void put(Draft& draft, std::string_view text) { put(draft, Borrowed{arena_.copy(text)}); }
  void put(Draft& draft, NowPlus time);
  void put_integer(Draft& draft, int64_t number);
  void put_integer(Draft& draft, uint64_t number);

  template <std::integral T>
  void put(Draft& draft, T number) {
    put_integer(draft,
                static_cast<std::conditional_t<std::is_signed_v<T>, int64_t, uint64_t>>(number));
  }

  template <class T>
    requires is_range<T>
  void put(Draft& draft, const T& range) {
    for (const auto& arg : range) put(draft, arg);
  }

  detail::InlineArena<2048> arena_;
  Items<Guard> guards_;
  Items<Command> commands_;
  bool frees_memory_ = false;
};

}  // namespace tenure
