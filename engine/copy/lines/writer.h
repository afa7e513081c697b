#pragma once

#include <cstdint>
#include <iosfwd>
#include <string>
#include <string_view>

namespace tenure::engine::lines {

// Builds JSON objects, one a line, and sends them to a stream in blocks. Throws StorageError if
// that fails.
class LineWriter {
 public:
  explicit LineWriter(std::ostream& out) : out_(out) {}

  void start(std::string_view line_kind);
  void add(std::string_view name, std::string_view text);
  void add(std::string_view name, int64_t number);
  // Returns where to append the field's JSON.
  std::string& add(std::string_view name);
  void finish();

  void flush();
  // With one that is started.
  int64_t count() const { return count_; }

 private:
  std::ostream& out_;
  std::string block_;
  int64_t count_ = 0;
};

}  // namespace tenure::engine::lines
