#include "output.h"

#include <tenure/json.h>
#include <tenure/printable.h>

#include <iostream>

namespace tenure::cli {

void print_line(std::string_view text) { std::cout << printable(text) << '\n'; }

void print_json(const Value& plain) { std::cout << to_json(plain) << '\n'; }

void print_message(std::string_view text) { std::cerr << "tenure: " + printable(text) + '\n'; }

}  // namespace tenure::cli
