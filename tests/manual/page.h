#pragma once

// The examples in the manual, which are its fenced blocks:
//
//   cpp      One that starts with "// NAME.cpp" is a whole program. The others on a page make one
//            program together: declarations at file scope, and statements in main(), in order.
//            "// Prints TEXT" gives a line of its output.
//   console  "$ COMMAND" lines, each followed by its standard output. One that ends in "&" goes on
//            running. The page's whole programs are there as ./NAME.
//   any      One that starts with "# NAME.EXTENSION" is that file, for the commands after it.

#include <filesystem>
#include <string>
#include <vector>

namespace tenure::test {

struct Block {
  std::string language;
  std::string file;  // The name that its first line gives it, if any.
  int line = 0;      // Of its first line in the page.
  std::vector<std::string> lines = {};

  std::string text() const;
  bool is_fragment() const { return language == "cpp" && file.empty(); }
};

std::vector<Block> blocks_of(const std::filesystem::path& page);

}  // namespace tenure::test
