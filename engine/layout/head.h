#pragma once

// The `head` field of a record says what is stored under a name. It holds all that a handle
// remembers, so one guard on it proves that the handle is still right.
//
//   scalar POLICY
//   root ID POLICY           a container with a lifetime of its own
//   member TREE DEPTH ROOT   an owned container: alive while the name ROOT holds the root TREE
//   alias ID ROOT            ROOT is where to find the target's root, so both load at once
//   named NAME               under an id: that container is stored under NAME
//   draft                    under an id: that tree is being written in pieces
//   lease
//
//   POLICY = permanent | ttl:MS | sliding:MS | until:TIME | leased:NUMBER

#include <tenure/policy.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tenure::engine {

struct PolicyAccess {
  static Policy make(Policy::Kind kind, int64_t number) { return {kind, number}; }
  static int64_t number(const Policy& policy) { return policy.number_; }
};

std::string encode_policy(const Policy& policy);
std::optional<Policy> decode_policy(std::string_view text);

// The name of the record of a leased policy's lease.
std::string lease_name(const Policy& policy);

// A parsed head. It points into the text that it came from.
struct Head {
  enum class Kind : uint8_t { absent, scalar, root, member, alias, named, draft, lease, damaged };

  Kind kind = Kind::absent;
  std::string_view id = {};    // ID or TREE.
  std::string_view name = {};  // ROOT or NAME.
  int depth = 1;
  Policy policy = Policy::permanent();

  static Head parse(std::string_view text);
};

std::string scalar_head(const Policy& policy);
std::string root_head(std::string_view id, const Policy& policy);
std::string member_head(std::string_view tree, int depth, std::string_view root);
std::string alias_head(std::string_view id, std::string_view root);
std::string named_head(std::string_view name);
inline constexpr std::string_view scalar_prefix = "scalar ";
inline constexpr std::string_view alias_prefix = "alias ";
inline constexpr std::string_view draft_head = "draft";
inline constexpr std::string_view lease_head = "lease";

}  // namespace tenure::engine
