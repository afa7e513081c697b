#pragma once

// The commands that differ by a container's type. A dict's elements go as key, value, key, value.

#include <tenure/batch.h>
#include <tenure/value.h>

#include <string_view>

namespace tenure::engine {

inline Op size_op(Type type) {
  if (type == Type::list) return Op::llen;
  return type == Type::dict ? Op::hlen : Op::scard;
}

inline Op append_op(Type type) {
  if (type == Type::list) return Op::rpush;
  return type == Type::dict ? Op::hset : Op::sadd;
}

// For a list, by index, or a dict, by key.
inline Op read_slot_op(Type type) { return type == Type::list ? Op::lindex : Op::hget; }

// For a dict or a set.
inline Op scan_elements_op(Type type) { return type == Type::dict ? Op::hscan : Op::sscan; }

inline void read_all(Batch& batch, Type type, std::string_view key) {
  if (type == Type::list) {
    batch.add(Op::lrange, key, "0", "-1");
  } else {
    batch.add(type == Type::dict ? Op::hgetall : Op::smembers, key);
  }
}

inline size_t texts_per_element(Type type) { return type == Type::dict ? 2 : 1; }

}  // namespace tenure::engine
