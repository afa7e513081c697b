#include "text_table.h"

#include <tenure/printable.h>

#include <algorithm>
#include <clocale>
#include <cwchar>

#include "output.h"

namespace tenure::cli {
namespace {

// A wider cell pushes the rest of its own row to the right, rather than that of every row.
constexpr size_t widest_column = 64;

// The columns that a terminal gives to printable text, whatever the user's locale.
size_t width_of(std::string_view text) {
  if (std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; })) return text.size();
  static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const locale_t previous = uselocale(utf8);
  size_t width = 0;
  while (!text.empty()) {
    wchar_t character = L'?';
    std::mbstate_t state{};
    const size_t length = std::mbrtowc(&character, text.data(), text.size(), &state);
    const int columns = wcwidth(character);
    width += columns < 0 ? 1 : columns;
    text.remove_prefix(length == 0 || length > text.size() ? 1 : length);
  }
  uselocale(previous);
  return width;
}

}  // namespace

TextTable::TextTable(const std::vector<Column>& columns) : widths_(columns.size()) {
  std::vector<std::string> headings;
  for (const Column& column : columns) {
    aligns_.push_back(column.align);
    headings.emplace_back(column.heading);
  }
  if (!headings.front().empty()) add(headings);
}

void TextTable::add(const std::vector<std::string>& cells) {
  std::string row;
  for (size_t i = 0; i < widths_.size(); ++i) {
    const bool is_last = i + 1 == widths_.size();
    const std::string cell = cells[i].empty() && !is_last ? "-" : printable(cells[i]);
    if (const size_t width = width_of(cell); width <= widest_column) {
      widths_[i] = std::max(widths_[i], width);
    }
    row.append(cell).push_back('\t');
  }
  rows_.emplace_back(row);  // A copy has no spare capacity.
}

void TextTable::print() const {
  for (std::string_view row : rows_) {
    std::string line;
    size_t owed = 0;  // Spaces, which are written only before text.
    for (size_t i = 0; i < widths_.size(); ++i) {
      const std::string_view cell = row.substr(0, row.find('\t'));
      row.remove_prefix(cell.size() + 1);
      const size_t padding = widths_[i] - std::min(widths_[i], width_of(cell));
      const size_t before = aligns_[i] == Align::right ? padding : 0;
      if (!cell.empty()) line.append(owed + before, ' ').append(cell);
      owed = padding - before + 2;
    }
    print_line(line);
  }
}

}  // namespace tenure::cli
