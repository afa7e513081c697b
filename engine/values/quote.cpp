#include "quote.h"

#include <absl/strings/escaping.h>
#include <absl/strings/str_cat.h>

namespace tenure::engine {

std::string quote_start(std::string_view bytes) {
  constexpr size_t shown = 60;
  return absl::StrCat("\"", absl::CHexEscape(std::string(bytes.substr(0, shown))),
                      bytes.size() > shown ? "\"..." : "\"");
}

}  // namespace tenure::engine
