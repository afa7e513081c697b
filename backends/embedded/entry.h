#pragma once

#include <cstring>
#include <new>
#include <string_view>

#include "embedded/name.h"
#include "embedded/node_memory.h"
#include "embedded/timer_wheel.h"

namespace tenure::embedded {

class Box;

// The numbers are stored.
enum class Type : uint8_t { none = 0, string = 1, hash = 2, list = 3, set = 4, sorted_set = 5 };

// What a key holds. A small value is `bytes`: the string itself, or packed items (packed.h). A
// large one is in `box`. A cold one is only on disk: it has no bytes, or a ColdBox.
struct Value {
  Type type = Type::none;
  bool cold = false;
  std::string_view bytes = {};
  Box* box = nullptr;
  int64_t deadline = no_deadline;
};

// Bytes of RAM: those that a key needs even when it is cold, and the rest.
struct Usage {
  int64_t keys = 0;
  int64_t values = 0;

  Usage operator-(Usage other) const { return {keys - other.keys, values - other.values}; }
};

// The bytes past which a value moves to a Box. A small value is searched linearly and journaled
// whole at each change; a Box costs an allocation and a row for each element.
constexpr size_t small_limit(Type type) {
  if (type == Type::string) return 2048;
  return type == Type::hash ? 1024 : 384;
}

// The most bytes in a string, a key or any other argument, as in Redis.
inline constexpr size_t longest_string = size_t{512} << 20U;

// A key in one allocation: this header | key | the small value, or the address of its Box.
class Entry : public Timer {
 public:
  // The deadline is left for a TimerWheel to set.
  static Entry* make(const Name& key, const Value& value) {
    auto* entry = new (allocate_node(allocation(key.text.size(), payload_size(value)))) Entry;
    entry->hash_ = key.table_hash();
    entry->key_size_ = static_cast<uint32_t>(key.text.size());
    key.text.copy(entry->tail(), key.text.size());
    entry->assign(value);
    return entry;
  }

  // Leaves the Box alone.
  static void destroy(Entry* entry) {
    free_node(entry, allocation(entry->key_size_, entry->size_));
  }

  std::string_view name() const { return {tail(), key_size_}; }
  uint32_t table_hash() const { return hash_; }

  Value value() const {
    const auto type = static_cast<Type>(type_);
    if (boxed_ == 0) return {type, cold_ != 0, {tail() + key_size_, size_}, nullptr, deadline()};
    Box* box = nullptr;
    std::memcpy(static_cast<void*>(&box), tail() + key_size_, sizeof(void*));
    return {type, cold_ != 0, {}, box, deadline()};
  }

  // With its share of a table and a wheel, and without its Box's elements.
  Usage usage() const {
    constexpr size_t table_share = 20;
    constexpr size_t wheel_share = 12;
    constexpr size_t cold_box_size = 80;
    const size_t bare = allocation(key_size_, boxed_ != 0 ? size_ : 0);
    const size_t keys = bare + table_share + (deadline() != no_deadline ? wheel_share : 0) +
                        (boxed_ != 0 ? cold_box_size : 0);
    return {static_cast<int64_t>(keys), static_cast<int64_t>(allocation(key_size_, size_) - bare)};
  }

  // For MemoryLimit, which spares the values that are in use.
  void note_use() {
    if (used_ == 0) used_ = 1;
  }
  // Returns whether it was used since the last call.
  bool forget_use() {
    if (used_ == 0) return false;
    used_ = 0;
    return true;
  }

  // Whether the value can take the place of this one in the same allocation.
  bool fits(const Value& value) const {
    const size_t size = payload_size(value);
    return size == size_ || allocation(key_size_, size_) == allocation(key_size_, size);
  }

  // Whether a value that fits would leave usage() as it is.
  bool has_form_of(const Value& value) const {
    return (value.box != nullptr) == (boxed_ != 0) &&
           (value.deadline == no_deadline) == (deadline() == no_deadline);
  }

  // Requires fits(value).
  void assign(const Value& value) {
    const size_t size = payload_size(value);
    size_ = static_cast<uint16_t>(size);
    type_ = static_cast<uint16_t>(value.type);
    boxed_ = value.box != nullptr ? 1 : 0;
    // A needless store here would stall the load of key_size_, which shares its word.
    if (value.cold != (cold_ != 0)) cold_ = value.cold ? 1 : 0;
    const void* source = boxed_ != 0 ? static_cast<const void*>(&value.box) : value.bytes.data();
    if (size > 0 && source != tail() + key_size_) std::memcpy(tail() + key_size_, source, size);
  }

 private:
  static size_t payload_size(const Value& value) {
    return value.box != nullptr ? sizeof(void*) : value.bytes.size();
  }

  static size_t allocation(size_t key, size_t payload) {
    return node_capacity(sizeof(Entry) + key + payload);
  }

  char* tail() { return reinterpret_cast<char*>(this + 1); }
  const char* tail() const { return reinterpret_cast<const char*>(this + 1); }

  uint16_t size_ : 12 = 0;  // Of what follows the key.
  uint16_t type_ : 3 = 0;
  uint16_t boxed_ : 1 = 0;
  uint32_t hash_ = 0;
  uint32_t key_size_ : 30 = 0;
  uint32_t cold_ : 1 = 0;
  uint32_t used_ : 1 = 1;
};

static_assert(sizeof(Entry) == 24, "the bit fields belong in Timer's padding");

}  // namespace tenure::embedded
