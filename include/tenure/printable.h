#pragma once

#include <tenure/export.h>

#include <string>
#include <string_view>

namespace tenure {

// Any bytes as one line of valid UTF-8 that cannot drive a terminal or reorder what it shows.
// Controls, line separators, bidirectional controls and bytes that are not UTF-8 become escapes
// such as \n, \x1b and \u202e. All else stays, backslashes too, so this cannot be read back.
//
// An Error's message may quote stored data or a path; pass it through here to show or log it.
TENURE_API std::string printable(std::string_view text);

}  // namespace tenure
