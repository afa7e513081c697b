#pragma once

// All that the command prints goes through here, so that no text can drive the user's terminal.

#include <tenure/value.h>

#include <string_view>

namespace tenure::cli {

// One line of standard output each.
void print_line(std::string_view text);
void print_json(const Value& plain);

// A JSON array on standard output, with an element a line. Without finish() it stays invalid, so
// that no reader takes a part of it for the whole.
class JsonArray {
 public:
  void add(const Value& plain);
  void finish();

 private:
  bool is_empty_ = true;
};

// One line of standard error.
void print_message(std::string_view text);

}  // namespace tenure::cli
