#include "output.h"

#include <tenure/json.h>
#include <tenure/printable.h>

#include <iostream>
#include <utility>

namespace tenure::cli {

void print_line(std::string_view text) { std::cout << printable(text) << '\n'; }

void print_json(const Value& plain) { std::cout << to_json(plain) << '\n'; }

void JsonArray::add(const Value& plain) {
  std::cout << (std::exchange(is_empty_, false) ? "[\n" : ",\n") << to_json(plain);
}

void JsonArray::finish() { std::cout << (is_empty_ ? "[]\n" : "\n]\n"); }

void print_message(std::string_view text) { std::cerr << "tenure: " + printable(text) + '\n'; }

}  // namespace tenure::cli
