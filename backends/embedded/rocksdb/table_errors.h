#pragma once

#include <rocksdb/status.h>

#include "embedded/rocksdb/directory.h"

namespace tenure::embedded {

// Throws Corruption, naming the files that may be damaged, or else StorageError.
[[noreturn]] void throw_table_error(const rocksdb::Status& status, const Directory& directory);

inline void check(const rocksdb::Status& status, const Directory& directory) {
  if (!status.ok()) throw_table_error(status, directory);
}

}  // namespace tenure::embedded
