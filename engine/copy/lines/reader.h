#pragma once

#include <tenure/value.h>

#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tenure::engine::lines {

// The fields of a JSON object, which must outlive this. Every method throws InvalidArgument, naming
// the field.
class Fields {
 public:
  explicit Fields(const Value& object);

  bool has(std::string_view name) const;
  const Value& take(std::string_view name);
  const std::string& take_text(std::string_view name);
  const std::string& take_id(std::string_view name);
  int64_t take_integer(std::string_view name);
  // A deadline, or -1 if there is no such field.
  int64_t take_deadline();
  // A field that was not taken is probably misspelt, and ignoring it would lose its data.
  void require_all_taken() const;

 private:
  const Map& map_;
  std::vector<const Value*> taken_;
};

// Reads the lines of a stream that are not blank, as JSON, and places errors in it.
class LineReader {
 public:
  LineReader(std::istream& in, std::string_view name);

  // None at the end. Throws InvalidArgument or LimitExceeded, which placing() has yet to place, or
  // StorageError.
  std::optional<Value> next();

  // Of the last line read, counting blank ones.
  int64_t number() const { return number_; }
  // How many lines next() has given.
  int64_t count() const { return count_; }

  // Throws InvalidArgument.
  [[noreturn]] void fail(int64_t line, std::string_view cause) const;

  // Runs `work`, whose errors are about the last line read.
  template <class Work>
  auto placing(const Work& work) const {
    try {
      return work();
    } catch (const LimitExceeded& error) {
      throw LimitExceeded(placed(number_, error.what()));
    } catch (const InvalidArgument& error) {
      fail(number_, error.what());
    } catch (const TypeError& error) {
      fail(number_, error.what());
    }
  }

 private:
  // Returns false at the end of the stream.
  bool read_line();
  bool read_block();
  Value parse_line() const;
  std::string placed(int64_t line, std::string_view cause) const;

  std::istream& in_;
  std::string_view name_;
  std::string block_;
  std::string_view unread_;  // Of block_.
  std::string line_;
  bool has_newline_ = true;
  int64_t number_ = 0;
  int64_t count_ = 0;
};

}  // namespace tenure::engine::lines
