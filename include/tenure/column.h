#pragma once

#include <tenure/export.h>
#include <tenure/value.h>

#include <cstdint>
#include <iosfwd>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tenure {

namespace tables {
class Chunk;
}

// The numbers are stored.
enum class ColumnType : uint8_t {
  integer = 0,
  real = 1,
  boolean = 2,
  string = 3,
  datetime = 4,  // Instants, to the microsecond. They are read back in UTC.
  category = 5,  // Strings that repeat, and take less room for it.
};

// The enumerator's name.
TENURE_API std::string_view type_name(ColumnType type);

// A named run of values of one type, any of which may be null. Plain data, not a handle.
class TENURE_API Column {
 public:
  // Throws as push_back does.
  Column(std::string name, ColumnType type, const Array& values = {});
  Column(std::string name, std::vector<int64_t> values);
  Column(std::string name, std::vector<double> values);

  const std::string& name() const { return name_; }
  ColumnType type() const { return type_; }
  size_t size() const { return integers_.size() + reals_.size() + strings_.size(); }

  bool is_null(size_t row) const { return row < nulls_.size() && nulls_[row]; }
  // Throws NotFound past the last row.
  Value at(size_t row) const;
  Array values() const;

  // The values without a copy, where a null is zero or empty. integers() also gives booleans, and
  // datetimes as microseconds since 1970. They throw TypeError on a column of another type.
  std::span<const int64_t> integers() const;
  std::span<const double> reals() const;
  std::span<const std::string> strings() const;

  // Throws TypeError unless the value is null or the column's type holds it exactly.
  void push_back(const Value& value);

  // As Values compare, so NaN equals NaN.
  bool operator==(const Column& other) const;

 private:
  friend class tables::Chunk;

  void expect(bool has_type, std::string_view wanted) const;
  void mark_null(size_t row);

  std::string name_;
  ColumnType type_;
  // The type decides which one of these three is used.
  std::vector<int64_t> integers_;
  std::vector<double> reals_;
  std::vector<std::string> strings_;
  std::vector<bool> nulls_;  // Ends at the last null.
};

TENURE_API std::ostream& operator<<(std::ostream& out, ColumnType type);
// Its name, type and values: price (real) [1.5,null].
TENURE_API std::ostream& operator<<(std::ostream& out, const Column& column);

}  // namespace tenure
