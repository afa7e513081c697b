#pragma once

// What the writers of text and the readers of saved files know about UTF-8.

#include <string>
#include <string_view>

namespace tenure::engine {

bool is_utf8(std::string_view text);

// Appends valid UTF-8, with \uXXXX for each character that a terminal or a log would act on.
void append_without_controls(std::string& out, std::string_view utf8);

// For a syntax error in `file`: "; " and what to do, if the cause looks like an editor's or a word
// processor's doing. Otherwise empty. `near` is the text at the error, which is never quoted.
std::string_view advice_on_saved_text(std::string_view file, std::string_view near);

}  // namespace tenure::engine
