#pragma once

#include <tenure/batch.h>
#include <tenure/detail/arena.h>
#include <tenure/export.h>

#include <array>
#include <cstdint>
#include <iosfwd>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

namespace tenure {

class Store;

// One command's answer, as in RESP2. It points into the Replies that it came from.
class TENURE_API Reply {
 public:
  enum class Kind : uint8_t { nil, integer, text, status, error, array };

  // What a protocol can say beyond the kind. Only an embedded store gives anything but `plain`, and
  // only a server needs to look.
  enum class Form : uint8_t {
    plain,
    null_array,  // A nil that RESP2 writes as a null array, not a null bulk string.
    real,        // A text that is a double in RESP3.
    map,         // An array of alternating names and values, which is a map in RESP3.
    set,         // An array that is a set in RESP3.
    pairs,       // A flat array whose items RESP3 groups into arrays of two.
  };

  Kind kind() const { return kind_; }
  Form form() const { return form_; }
  bool is_nil() const { return kind_ == Kind::nil; }

  // Zero unless this is an integer.
  int64_t integer() const { return kind_ == Kind::integer ? number_ : 0; }

  // Empty unless this is a text, a status or an error.
  std::string_view text() const {
    if (kind_ == Kind::integer || kind_ == Kind::array) return {};
    return {static_cast<const char*>(data_), static_cast<size_t>(number_)};
  }

  // Empty unless this is an array.
  std::span<const Reply> items() const {
    if (kind_ != Kind::array) return {};
    return {static_cast<const Reply*>(data_), static_cast<size_t>(number_)};
  }

  // Whether a guard with this test passes on this answer.
  bool meets(const Expectation& expected) const;

 private:
  friend class Replies;

  Kind kind_ = Kind::nil;
  Form form_ = Form::plain;
  int64_t number_ = 0;  // The integer, or the size of the text or array.
  const void* data_ = nullptr;
};

// What a batch gave: a reply for each command that ran, or the guard that refused it. Small replies
// need no allocation.
class TENURE_API Replies {
 public:
  Replies() = default;

  // The index of the guard that failed, if one did. No command ran then.
  std::optional<size_t> failed_guard() const { return failed_guard_; }
  bool refused() const { return failed_guard_.has_value(); }
  // The answer that failed the guard. Requires refused().
  const Reply& found() const { return replies_[0]; }

  size_t size() const { return refused() ? 0 : size_; }
  // Requires index < size(). The reply lives until these are destroyed or filled again.
  const Reply& operator[](size_t index) const { return replies_[index]; }

  // A Store fills in the replies with the rest: start(), then one add_...() for each command. To
  // refuse a batch it calls start(1), adds what the guard found, and calls refuse().

  // Drops what was here and makes room for up to `count` replies.
  void start(size_t count) {
    arena_.reset();
    replies_ = arena_.allocate<Reply>(count);
    size_ = 0;
    depth_ = 0;
    failed_guard_.reset();
  }

  void refuse(size_t guard) { failed_guard_ = guard; }

  void add_nil(Reply::Form form = Reply::Form::plain) { add(Reply::Kind::nil, 0, nullptr, form); }
  void add_integer(int64_t number) { add(Reply::Kind::integer, number, nullptr); }
  void add_text(std::string_view text, Reply::Form form = Reply::Form::plain) {
    add_copy(Reply::Kind::text, text, form);
  }
  void add_status(std::string_view text) { add_copy(Reply::Kind::status, text); }
  // `text` starts with Redis's error code, such as "ERR" or "WRONGTYPE".
  void add_error(std::string_view text) { add_copy(Reply::Kind::error, text); }

  // The next `count` things added are its items. Arrays nest at most max_depth deep.
  void add_array(size_t count, Reply::Form form = Reply::Form::plain) {
    Reply* items = arena_.allocate<Reply>(count);
    add(Reply::Kind::array, static_cast<int64_t>(count), items, form);
    if (count > 0) open_.at(depth_++) = {items, items + count};
  }

  static constexpr size_t max_depth = 8;

 private:
  friend class Store;

  struct OpenArray {
    Reply* next;
    Reply* end;
  };

  // For Store::run: Replies cannot move, so it is filled where it is made.
  Replies(Store& store, const BatchView& batch);

  void add_copy(Reply::Kind kind, std::string_view text, Reply::Form form = Reply::Form::plain) {
    add(kind, static_cast<int64_t>(text.size()), arena_.copy(text).data(), form);
  }

  void add(Reply::Kind kind, int64_t number, const void* data,
           Reply::Form form = Reply::Form::plain) {
    Reply* reply = nullptr;
    if (depth_ == 0) {
      reply = replies_ + size_++;
    } else {
      OpenArray& array = open_[depth_ - 1];
      reply = array.next++;
      if (array.next == array.end) --depth_;
    }
    std::construct_at(reply);
    reply->kind_ = kind;
    reply->form_ = form;
    reply->number_ = number;
    reply->data_ = data;
  }

  detail::InlineArena<1024> arena_;
  Reply* replies_ = nullptr;
  size_t size_ = 0;
  std::array<OpenArray, max_depth> open_;  // The arrays that still lack items, outermost first.
  size_t depth_ = 0;
  std::optional<size_t> failed_guard_;
};

// nil, 7, 'text', +OK, -ERR why, ['a', nil]. Backslashes and what cannot be shown are escaped.
TENURE_API std::ostream& operator<<(std::ostream& out, const Reply& reply);
TENURE_API std::ostream& operator<<(std::ostream& out, Reply::Kind kind);
// Every reply, separated by "; ", or "guard 0 found 'text'".
TENURE_API std::ostream& operator<<(std::ostream& out, const Replies& replies);

}  // namespace tenure
