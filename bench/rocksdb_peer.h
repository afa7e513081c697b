#pragma once

#include <rocksdb/db.h>

#include <filesystem>
#include <memory>
#include <stdexcept>

#include "embedded/rocksdb/opened_db.h"

namespace tenure::bench {

inline void check(const rocksdb::Status& status) {
  if (!status.ok()) throw std::runtime_error(status.ToString());
}

inline std::unique_ptr<rocksdb::DB> create_rocksdb(const std::filesystem::path& path,
                                                   rocksdb::Options options = {}) {
  options.create_if_missing = true;
  embedded::OpenedDb db = nullptr;
  check(rocksdb::DB::Open(options, path, &db));
  return embedded::own(db);
}

}  // namespace tenure::bench
