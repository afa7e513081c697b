#include "page.h"

#include <fstream>
#include <stdexcept>

namespace tenure::test {
namespace {

std::string file_named_by(const std::string& line) {
  if (!line.starts_with("// ") && !line.starts_with("# ")) return "";
  const std::string name = line.substr(line.find(' ') + 1);
  return name.find(' ') == std::string::npos && name.find('.') < name.size() - 1 ? name : "";
}

}  // namespace

std::string Block::text() const {
  std::string all;
  for (const std::string& one : lines) all += one + '\n';
  return all;
}

std::vector<Block> blocks_of(const std::filesystem::path& page) {
  std::ifstream in(page);
  if (!in) throw std::runtime_error("cannot read " + page.string());
  std::vector<Block> blocks;
  bool inside = false;
  int number = 0;
  for (std::string line; std::getline(in, line);) {
    ++number;
    if (line.starts_with("```")) {
      inside = !inside;
      if (inside) blocks.push_back({.language = line.substr(3), .file = "", .line = number + 1});
    } else if (inside) {
      Block& block = blocks.back();
      if (block.lines.empty()) block.file = file_named_by(line);
      block.lines.push_back(line);
    }
  }
  return blocks;
}

}  // namespace tenure::test
