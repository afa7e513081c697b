#pragma once

#include <string>
#include <string_view>

namespace tenure::engine {

// The start of any bytes, in quotes and printable, for an error message.
std::string quote_start(std::string_view bytes);

}  // namespace tenure::engine
