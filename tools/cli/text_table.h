#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

namespace tenure::cli {

// Rows that line up on a terminal, whatever script they are in.
class TextTable {
 public:
  enum class Align : uint8_t { left, right };
  struct Column {
    std::string_view heading;
    Align align = Align::left;
  };

  // There is no line of headings if the first is empty.
  explicit TextTable(const std::vector<Column>& columns);

  // Any text, one for each column. An empty one shows as "-", except at the end of its line.
  void add(const std::vector<std::string>& cells);
  void print() const;

 private:
  std::vector<Align> aligns_;
  std::vector<size_t> widths_;
  std::deque<std::string> rows_;  // The printable cells, each followed by a tab.
};

}  // namespace tenure::cli
