#pragma once

// What an import has to remember about a namespace until it has read every line. It lies in the
// store, beside the objects, so that the importer's memory stays bounded.

#include "layout/keys.h"

#include <cstdint>
#include <string>
#include <string_view>

namespace tenure::engine::lines {

struct NoteKeys {
  explicit NoteKeys(const Keys& keys)
      : places(cat(keys.prefix(), "import:places")),
        references(cat(keys.prefix(), "import:references")),
        needs(cat(keys.prefix(), "import:needs")),
        waiting(cat(keys.prefix(), "import:waiting")),
        ready(cat(keys.prefix(), "import:ready")) {}

  std::string places;      // Hash: by container's id, its Place.
  std::string references;  // List: a Note for each slot and alias, from holder to target.
  std::string needs;       // List: a Note for each object that cannot exist without another.
  std::string waiting;     // These two are for finding cycles; see cycles.h.
  std::string ready;
};

// Where a container is: "LINE NAME".
struct Place {
  int64_t line;
  std::string_view name;  // Empty if the input has no such container.

  static Place parse(std::string_view text) {
    const int64_t number = to_integer(take_until(text, ' ')).value_or(0);
    return {number, text};
  }
  std::string text() const { return cat(line, " ", name); }
};

// "LINE DEADLINE TO FROM".
struct Note {
  int64_t line;
  int64_t deadline;  // When expiry may explain that one of the two is missing. Negative for never.
  // A reference's target. For a need: the owner's id, the lease's name, or empty for any alias.
  std::string_view to;
  std::string_view from;  // A container's id, or a name.

  static Note parse(std::string_view text) {
    const int64_t number = to_integer(take_until(text, ' ')).value_or(0);
    const int64_t time = to_integer(take_until(text, ' ')).value_or(-1);
    const std::string_view target = take_until(text, ' ');
    return {number, time, target, text};
  }
  std::string text() const { return cat(line, " ", deadline, " ", to, " ", from); }
};

}  // namespace tenure::engine::lines
