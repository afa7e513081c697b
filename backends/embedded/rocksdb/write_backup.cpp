#include "embedded/rocksdb/write_backup.h"

#include "embedded/keyspace_copy.h"
#include "embedded/rocksdb/new_store.h"
#include "embedded/rows.h"

namespace tenure::embedded {

void write_backup(Keyspace& keyspace, const Disk* disk, const std::filesystem::path& directory,
                  Files& files) {
  NewStore target(directory, files);
  const auto add = [&](std::string_view key, std::string_view row) { target.add(key, row); };
  if (disk != nullptr) {
    visit_live_rows(*disk, keyspace.now(), add);
  } else {
    std::make_unique<KeyspaceCopy>(keyspace)->visit_rows(add);
  }
  target.finish();
}

}  // namespace tenure::embedded
