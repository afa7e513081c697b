#pragma once

#include <rocksdb/db.h>
#include <rocksdb/version.h>

#include <memory>
#include <utility>

namespace tenure::embedded {

// What rocksdb::DB::Open fills in.
#if ROCKSDB_MAJOR >= 10
using OpenedDb = std::unique_ptr<rocksdb::DB>;
#else
using OpenedDb = rocksdb::DB*;
#endif

inline std::unique_ptr<rocksdb::DB> own(OpenedDb& db) {
  return std::unique_ptr<rocksdb::DB>(std::exchange(db, nullptr));
}

}  // namespace tenure::embedded
