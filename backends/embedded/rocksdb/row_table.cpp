#include "embedded/rocksdb/row_table.h"

#include <absl/strings/numbers.h>
#include <fcntl.h>
#include <rocksdb/cache.h>
#include <rocksdb/db.h>
#include <rocksdb/env.h>
#include <rocksdb/secondary_cache.h>  // Brings the class Cache, whose header differs by version.
#include <rocksdb/sst_file_writer.h>
#include <rocksdb/table.h>

#include <algorithm>
#include <chrono>
#include <thread>

#include "embedded/rocksdb/opened_db.h"
#include "embedded/rocksdb/process_exit.h"
#include "embedded/rocksdb/table_env.h"
#include "embedded/rocksdb/table_errors.h"

namespace tenure::embedded {
namespace {

// The last folded segment's number, in decimal, is the row with the one key that records lack.
constexpr std::string_view last_segment_key = "";

// Each fold adds a sorted run. Allowing more of them means less rewriting, but more disk.
constexpr int runs_to_compact_at = 4;
constexpr int runs_to_wait_at = 8;

// Bytes of RocksDB's block cache. It can be small, since a value that is read stays in RAM.
constexpr size_t cache_size = 8 << 20;

// Between looks at something that gives no signal.
constexpr std::chrono::milliseconds short_pause(2);

// Without it RocksDB leaves a new log file behind at each open.
class NoLog final : public rocksdb::Logger {
 public:
  using Logger::Logv;
  void Logv(const char* /*format*/, va_list /*arguments*/) override {}
};

rocksdb::Options options_for(const Directory& directory, rocksdb::Env& env,
                             std::shared_ptr<rocksdb::Cache> cache) {
  rocksdb::Options options;
  options.env = &env;
  options.create_if_missing = !directory.is_formatted();
  options.info_log = std::make_shared<NoLog>();
  options.db_host_id.clear();  // Each file, and so each backup, would hold the host's name.
  options.stats_dump_period_sec = 0;
  options.stats_persist_period_sec = 0;
  options.max_file_opening_threads = 1;
  options.allow_fallocate = false;  // It would set aside megabytes for each manifest.
  // Each change gets a new manifest, since RocksDB cannot open one whose last append was torn.
  options.max_manifest_file_size = 1;
  options.compaction_style = rocksdb::kCompactionStyleUniversal;
  options.level0_file_num_compaction_trigger = runs_to_compact_at;
  options.compression = rocksdb::kNoCompression;
  rocksdb::BlockBasedTableOptions blocks;
  blocks.block_size = 16 << 10;
  // A later RocksDB would write files that an earlier one, under the same Tenure, cannot read.
  blocks.format_version = 5;
  blocks.checksum = rocksdb::kXXH3;
  // A whole index grows with the data. In partitions, all but its top lives in the cache.
  blocks.index_type = rocksdb::BlockBasedTableOptions::kTwoLevelIndexSearch;
  blocks.block_cache = std::move(cache);
  options.table_factory.reset(rocksdb::NewBlockBasedTableFactory(blocks));
  return options;
}

// RocksDB starts a write-ahead log at each open, and removes old ones only when it flushes a
// memtable, which here is never.
void remove_empty_logs(const Directory& directory) {
  std::error_code ignored;  // Opening the database reports what is wrong.
  for (std::filesystem::directory_iterator file(directory.table_path(), ignored);
       file != std::filesystem::directory_iterator(); file.increment(ignored)) {
    if (file->path().extension() == ".log" && file->file_size(ignored) == 0) {
      directory.files().remove(file->path());
    }
  }
}

// RocksDB would make these two writable by their maker alone, whatever the umask, and no other user
// could then take over. Its other files are never written by a later owner.
void prepare_for_any_owner(const Directory& directory) {
  std::error_code error;
  std::filesystem::create_directory(directory.table_path(), error);
  if (error) throw_file_error("create", directory.table_path(), error.value());
  const Descriptor lock(directory.table_path() / "LOCK", O_RDWR | O_CREAT);
}

void require_rocksdb(const Directory& directory) {
  if (!rocksdb_has_ended()) return;
  throw Unavailable("the files in " + with_real_paths(directory.path()) +
                    " are out of reach, since the process is exiting");
}

uint64_t property(rocksdb::DB& db, const std::string& name) {
  std::string text;
  uint64_t number = 0;
  return db.GetProperty(name, &text) && absl::SimpleAtoi(text, &number) ? number : 0;
}

// An ingest has no back-pressure of its own, and RocksDB has no call that waits for compaction.
void wait_for_compaction(rocksdb::DB& db) {
  // A compaction that never starts, for lack of space say, must not stop the fold for good.
  int pauses_to_start = 500;
  while (property(db, "rocksdb.num-files-at-level0") >= runs_to_wait_at &&
         (property(db, "rocksdb.num-running-compactions") > 0 || --pauses_to_start > 0)) {
    std::this_thread::sleep_for(short_pause);
  }
}

void write_sorted_file(const std::string& path, const rocksdb::Options& options,
                       const NetChanges& changes, uint64_t last_segment,
                       const Directory& directory) {
  constexpr size_t rows_fetched_ahead = 8;  // They lie all over the journal.
  rocksdb::SstFileWriter file({}, options, nullptr, /*invalidate_page_cache=*/false);
  check(file.Open(path), directory);
  check(file.Put(last_segment_key, std::to_string(last_segment)), directory);
  const std::span<const NetChanges::Row> rows = changes.rows();
  for (size_t i = 0; i < rows.size(); ++i) {
    const char* upcoming = rows[std::min(i + rows_fetched_ahead, rows.size() - 1)].start;
    __builtin_prefetch(upcoming);
    __builtin_prefetch(upcoming + 64);
    const NetChanges::Row& row = rows[i];
    check(row.is_erased() ? file.Delete(row.key()) : file.Put(row.key(), row.value()), directory);
  }
  for (const NetChanges::Range& range : changes.ranges()) {
    check(file.DeleteRange(range.begin, range.end), directory);
  }
  check(file.Finish(), directory);
}

bool covers(std::span<const NetChanges::Range> ranges, std::string_view key) {
  const auto range = std::ranges::upper_bound(ranges, key, {}, &NetChanges::Range::end);
  return range != ranges.end() && range->begin <= key;
}

}  // namespace

struct RowTable::Open : Abandonable {
  explicit Open(Files& files) : env(files) {}

  TableEnv env;
  std::shared_ptr<rocksdb::Cache> cache = rocksdb::NewLRUCache(cache_size, /*num_shard_bits=*/2);
  std::unique_ptr<rocksdb::DB> db;
  bool takes_writes = false;  // Only ingest() uses it.
};

RowTable::RowTable(const Directory& directory, Access access) : directory_(directory) {
  if (!directory.is_formatted()) {
    // Without the lock file, what a power cut leaves would be taken for another program's files.
    directory.files().sync_directory(directory.path());
    prepare_for_any_owner(directory);
  } else if (last_segment() < directory.milestones().numbers().folded) {
    // It is open only for reading so far, or RocksDB would have deleted the forgotten files.
    check(rocksdb::Status::Corruption("the manifest is cut short or old"), directory);
  }
  if (access == Access::write) for_writing();
}

RowTable::~RowTable() = default;

std::shared_ptr<RowTable::Open> RowTable::open(Access access) const {
  require_rocksdb(directory_);
  std::shared_ptr<Open> opened(new Open(directory_.files()), [](Open* closing) {
    if (rocksdb_has_ended()) return abandon(closing);
    delete closing;
  });
  const rocksdb::Options options = options_for(directory_, opened->env, opened->cache);
  const std::string path = directory_.table_path();
  if (access == Access::write) remove_empty_logs(directory_);
  OpenedDb db = nullptr;
  check(access == Access::read ? rocksdb::DB::OpenForReadOnly(options, path, &db)
                               : rocksdb::DB::Open(options, path, &db),
        directory_);
  opened->db = own(db);
  opened->takes_writes = access == Access::write;
  watch_for_exit();
  return opened;
}

std::shared_ptr<RowTable::Open> RowTable::for_reading() const {
  require_rocksdb(directory_);
  const std::lock_guard lock(mutex_);
  if (!open_) open_ = open(Access::read);
  return open_;
}

// After most I/O errors RocksDB refuses writes until it is opened again.
std::shared_ptr<RowTable::Open> RowTable::for_writing() {
  const std::lock_guard lock(mutex_);
  if (open_ && open_->takes_writes && !open_->env.is_in_doubt()) return open_;
  for (int pauses = 100; open_.use_count() > 1; --pauses) {
    if (pauses == 0) {
      throw StorageError(with_real_paths(directory_.table_path()) +
                         " had an I/O error, and cannot be reopened until a long read ends");
    }
    std::this_thread::sleep_for(short_pause);
  }
  open_ = nullptr;
  open_ = open(Access::write);
  return open_;
}

uint64_t RowTable::last_segment() const {
  std::string text;
  const rocksdb::Status status = for_reading()->db->Get({}, last_segment_key, &text);
  if (status.IsNotFound()) return 0;
  check(status, directory_);
  uint64_t number = 0;
  if (!absl::SimpleAtoi(text, &number)) {
    check(rocksdb::Status::Corruption("bad segment number"), directory_);
  }
  return number;
}

void RowTable::ingest(const NetChanges& changes, uint64_t last_segment) {
  const std::shared_ptr<Open> opened = for_writing();
  rocksdb::DB& db = *opened->db;
  const auto check_change = [&](const rocksdb::Status& status) {
    opened->takes_writes = status.ok();
    check(status, directory_);
  };
  // This reports a failed compaction. Busy means that RocksDB is itself waiting for space.
  const rocksdb::Status resumed = db.Resume();
  check_change(resumed.IsBusy() ? rocksdb::Status::NoSpace("compaction") : resumed);
  wait_for_compaction(db);

  // A file left by a crash may be a second link to a live one, and must not be overwritten.
  const std::filesystem::path path = directory_.table_path() / TableEnv::fold_file_name;
  directory_.files().remove(path);
  try {
    write_sorted_file(path, db.GetOptions(), changes, last_segment, directory_);
    rocksdb::IngestExternalFileOptions ingestion;
    ingestion.move_files = true;
    ingestion.write_global_seqno = false;
    check_change(db.IngestExternalFile({path}, ingestion));
    // RocksDB would keep the blocks of files that are long gone until the cache is full of them.
    opened->cache->EraseUnRefEntries();
  } catch (const Error&) {
    directory_.files().remove(path);
    throw;
  }
}

RowTable::Instant RowTable::instant() const {
  const std::shared_ptr<Open> opened = for_reading();
  return {opened->db->GetSnapshot(),
          [opened](const rocksdb::Snapshot* old) { opened->db->ReleaseSnapshot(old); }};
}

void RowTable::scan(std::string_view begin, std::string_view end, const NetChanges& changes,
                    const Disk::RowVisitor& visit, const Instant& instant) const {
  auto changed = std::ranges::lower_bound(changes.rows(), begin, {}, &NetChanges::Row::key);
  // Visits the changed rows before `limit`, if that is not empty, and says if `limit` is one.
  const auto visit_changes_before = [&](std::string_view limit) {
    for (; changed != changes.rows().end(); ++changed) {
      if (!limit.empty() && changed->key() >= limit) return changed->key() == limit;
      if (!changed->is_erased()) visit(changed->key(), changed->value());
    }
    return false;
  };

  const rocksdb::Slice upper_bound(end);
  rocksdb::ReadOptions options;
  options.snapshot = instant.get();
  options.fill_cache = !begin.empty() && !end.empty();
  if (!end.empty()) options.iterate_upper_bound = &upper_bound;
  const std::shared_ptr<Open> opened = for_reading();
  const std::unique_ptr<rocksdb::Iterator> row(opened->db->NewIterator(options));
  for (row->Seek(begin); row->Valid(); row->Next()) {
    const std::string_view key = row->key().ToStringView();
    if (key == last_segment_key || visit_changes_before(key)) continue;
    if (!covers(changes.ranges(), key)) visit(key, row->value().ToStringView());
  }
  check(row->status(), directory_);
  visit_changes_before(end);
}

}  // namespace tenure::embedded
