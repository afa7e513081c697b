// `extract PAGE [NAME.cpp]` prints that program of the page, or the one that its fragments make.

#include <algorithm>
#include <iostream>

#include "page.h"

namespace tenure::test {
namespace {

// What docs/objects.md says that every example assumes.
constexpr const char* prelude = R"(#include <tenure/tenure.h>
#include <iostream>
using namespace std::chrono_literals;
)";

bool is_declaration(const Block& block) {
  return std::ranges::any_of(block.lines, [](const std::string& line) {
    return line.starts_with("#include") || line.starts_with("struct ") ||
           line.starts_with("class ") || line.starts_with("TEST");
  });
}

// The compiler's messages then point into the page.
std::string located(const Block& block, const std::string& page) {
  return "#line " + std::to_string(block.line) + " \"" + page + "\"\n" + block.text();
}

std::string program_of_fragments(const std::string& page) {
  std::string declarations;
  std::string statements;
  std::string closing;
  for (const Block& block : blocks_of(page)) {
    if (!block.is_fragment()) continue;
    if (is_declaration(block)) {
      declarations += located(block, page);
    } else {
      statements += "{\n" + located(block, page);
      closing += '}';
    }
  }
  // Without statements, main() is GoogleTest's.
  return prelude + declarations + (statements.empty() ? "" : "int main() " + statements + closing);
}

}  // namespace
}  // namespace tenure::test

int main(int argc, char** argv) {
  using namespace tenure::test;
  if (argc == 2) {
    std::cout << program_of_fragments(argv[1]) << '\n';
    return 0;
  }
  for (const Block& block : blocks_of(argv[1])) {
    if (block.file != argv[2]) continue;
    std::cout << located(block, argv[1]);
    return 0;
  }
  std::cerr << argv[1] << " has no block that starts with // " << argv[2] << '\n';
  return 1;
}
