#pragma once

#include <filesystem>

#include "embedded/keyspace.h"
#include "embedded/rocksdb/disk.h"

namespace tenure::embedded {

// As Store::backup. `disk` is null for a store without one. One call at a time for a keyspace.
void write_backup(Keyspace& keyspace, const Disk* disk, const std::filesystem::path& directory,
                  Files& files);

}  // namespace tenure::embedded
