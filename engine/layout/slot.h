#pragma once

// How a container's slot, and a tree's bookkeeping, point to another container.
//
//   ref:ID         an element that is the container ID
//   ref:ID:loose   the same, stored through tenure::ref
//   ref:gone       a copy of an element whose container had expired

#include "layout/names.h"
#include "layout/text.h"

#include <string>
#include <string_view>

namespace tenure::engine {

inline constexpr std::string_view reference_prefix = "ref:";
inline constexpr std::string_view loose_suffix = ":loose";
inline constexpr std::string_view gone_slot = "ref:gone";

inline bool is_reference(std::string_view slot) { return slot.starts_with(reference_prefix); }
inline bool is_loose(std::string_view slot) { return slot.ends_with(loose_suffix); }

inline std::string reference_slot(std::string_view id) { return cat(reference_prefix, id); }
inline std::string loose_slot(std::string_view id) {
  return cat(reference_prefix, id, loose_suffix);
}

// The id that a slot points to. Empty for a scalar and for gone_slot.
inline std::string_view target_of(std::string_view slot) {
  if (!is_reference(slot) || slot == gone_slot) return {};
  std::string_view id = slot.substr(reference_prefix.size());
  if (is_loose(id)) id.remove_suffix(loose_suffix.size());
  if (!is_id(id)) throw Corruption("a stored element is a malformed reference");
  return id;
}

// A reference that crosses a tree's border, stored as "TARGET REFERRER". The tree whose death makes
// it garbage keeps it: the referrer's if that is a container, the target's if it is an alias.
struct Link {
  std::string_view target;
  std::string_view referrer;

  static Link parse(std::string_view text) {
    const std::string_view id = take_until(text, ' ');
    return {id, text};
  }
  std::string text() const { return cat(target, " ", referrer); }
};

}  // namespace tenure::engine
