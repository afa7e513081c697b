#include "quote.h"

#include <tenure/printable.h>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>

namespace tenure::engine {

std::string quote_start(std::string_view bytes) {
  constexpr size_t longest_shown = 60;
  constexpr size_t longest_character = 4;
  size_t shown = longest_shown;
  while (shown < bytes.size() && (bytes[shown] & 0xc0) == 0x80 &&
         shown + longest_character > longest_shown) {
    --shown;
  }
  // What cannot be seen is often the very thing that the message is about.
  const std::string start =
      absl::StrReplaceAll(std::string(bytes.substr(0, shown)), {{"\\", "\\\\"},
                                                                {"\"", "\\\""},
                                                                {"\u00a0", "\\u00a0"},
                                                                {"\u200b", "\\u200b"},
                                                                {"\ufeff", "\\ufeff"}});
  return absl::StrCat("\"", printable(start), bytes.size() > shown ? "\"..." : "\"");
}

}  // namespace tenure::engine
