// Takes the place of the RocksDB backend under -Drocksdb=false. Only shared::open() and
// write_backup() can be reached. The rest is for the linker: a memory: store has no Disk.

#include "embedded/rocksdb/disk.h"
#include "embedded/rocksdb/files.h"
#include "embedded/rocksdb/write_backup.h"
#include "shared/open.h"

namespace tenure {
namespace {

[[noreturn]] void refuse(const std::string& what = "a rocksdb: store") {
  throw InvalidArgument(what +
                        " needs the RocksDB backend, and this Tenure was built with "
                        "-Drocksdb=false");
}

}  // namespace

std::shared_ptr<Store> shared::open(const Options& /*options*/) { refuse(); }

namespace embedded {
namespace {

using Path = std::filesystem::path;

class NoFiles final : public Files {
  std::unique_ptr<Mapping> create(const Path& /*path*/, size_t /*size*/) override { refuse(); }
  std::unique_ptr<Mapping> read(const Path& /*path*/) override { refuse(); }
  void rename(const Path& /*from*/, const Path& /*to*/) override { refuse(); }
  void remove(const Path& /*path*/) override { refuse(); }
  void sync_directory(const Path& /*path*/) override { refuse(); }
  rocksdb::Env& rocksdb_env() override { refuse(); }
};

}  // namespace

void write_backup(Keyspace& /*keyspace*/, const Disk* /*disk*/, const Path& /*directory*/,
                  Files& /*files*/) {
  refuse("a backup");
}

Files& Files::system() {
  static NoFiles files;
  return files;
}

struct Disk::State {};

Disk::Disk(const Options& /*options*/, Files& /*files*/) { refuse(); }
Disk::~Disk() = default;
void Disk::scan(std::string_view /*begin*/, std::string_view /*end*/,
                const RowVisitor& /*visit*/) const {
  refuse();
}
void Disk::read(std::string_view /*begin*/, std::string_view /*end*/,
                const RowVisitor& /*visit*/) const {
  refuse();
}
bool Disk::can_read_back() const { refuse(); }
void Disk::scan_instant(const RowVisitor& /*visit*/) const { refuse(); }
uint64_t Disk::size() const { refuse(); }
void Disk::reserve(size_t /*estimate*/) { refuse(); }
bool Disk::has_room() const noexcept { return false; }
Disk::Ticket Disk::append(const JournalRecord& /*record*/) noexcept { return 0; }
void Disk::confirm(Ticket /*ticket*/) { refuse(); }
void Disk::sync() { refuse(); }

}  // namespace embedded
}  // namespace tenure
