#pragma once

// Works out what a table's dict must hold when it is new, and how each change alters that.

#include "version.h"

#include <tenure/table.h>

namespace tenure::tables {

Map new_table(std::span<const Column> index, std::span<const Column> columns);

// One change to a version. Nothing is written here.
class Edit {
 public:
  explicit Edit(Version& version) : version_(version), header_(version.header()) {}

  void append(std::span<const Column> index, std::span<const Column> columns);
  void add(const Column& column);
  void replace(const Column& column);
  void drop(std::string_view name);

  // It holds only while the version is the latest.
  Dict::Change finish() &&;

 private:
  Field write_column(const Column& column);
  // Returns the column's position among the fields.
  size_t erase_chunks(std::string_view name);

  Version& version_;
  Header header_;
  Parts written_;
  Array erased_;
};

}  // namespace tenure::tables
