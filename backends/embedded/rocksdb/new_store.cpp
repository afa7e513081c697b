#include "embedded/rocksdb/new_store.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>

namespace tenure::embedded {
namespace {

namespace fs = std::filesystem;

constexpr const char* marker_name = "backup.incomplete";
// Rows are gathered in RAM up to here. More would leave fewer files for RocksDB to compact.
constexpr size_t bytes_in_a_file = 8 << 20;

[[noreturn]] void refuse(const fs::path& path) {
  throw InvalidArgument("a backup needs a new or empty directory, and '" + path.string() +
                        "' is neither");
}

Options options_for(const fs::path& path) {
  NewStore::check_target(path);
  Options options;
  options.directory = path;
  return options;
}

// The source may be guarded by its own directory, by one above that, or by being only in RAM.
void make_private(const fs::path& path) {
  std::error_code error;
  fs::permissions(path, fs::perms::group_all | fs::perms::others_all, fs::perm_options::remove,
                  error);
  // A file system with no permissions, such as FAT, refuses.
  if (error && error != std::errc::operation_not_permitted) {
    throw_file_error("set the permissions of", path, error.value());
  }
}

}  // namespace

void NewStore::check_target(const fs::path& path) {
  if (path.empty() || path.native().find('\0') != std::string::npos) refuse(path);
  std::error_code error;
  if (fs::exists(path, error) && !fs::is_directory(path, error)) refuse(path);
  for (const fs::directory_entry& file : fs::directory_iterator(path, error)) {
    if (file.path().filename() != "lost+found") refuse(path);
  }
  const fs::path nearest = nearest_existing(fs::absolute(path, error));
  if (::faccessat(AT_FDCWD, (nearest / ".").c_str(), W_OK, AT_EACCESS) != 0) {
    throw_file_error("create", path, errno);
  }
}

NewStore::NewStore(const fs::path& path, Files& files)
    : options_(options_for(path)), was_there_(is_there(path)), directory_(options_, files) {
  if (directory_.is_formatted()) refuse(path);
  try {
    if (!was_there_) make_private(directory_.path());
    files.create(directory_.path() / marker_name, 1)->sync();
    files.sync_directory(directory_.path());
    table_.emplace(directory_, RowTable::Access::write);
  } catch (...) {
    discard();
    throw;
  }
}

NewStore::~NewStore() {
  if (!finished_) discard();
}

// The marker goes last, and only if the rows are gone.
void NewStore::discard() noexcept {
  table_.reset();
  std::error_code error;
  if (directory_.is_formatted()) return;
  for (fs::directory_iterator file(directory_.path(), error);
       !error && file != fs::directory_iterator(); file.increment(error)) {
    if (file->path().filename().native().starts_with("tenure.")) fs::remove(*file, error);
    if (error) return;
  }
  if (!error) fs::remove_all(directory_.table_path(), error);
  if (!error) remove_marker();
}

void NewStore::add(std::string_view key, std::string_view value) {
  if (rows_.bytes().size() + key.size() + value.size() > bytes_in_a_file) flush();
  rows_.put(key, value);
}

void NewStore::flush() {
  if (rows_.empty() || !table_) return;
  NetChanges changes;
  changes.add(rows_.bytes());
  changes.finish();
  table_->ingest(changes, ++parts_);
  rows_.clear();
}

void NewStore::finish() {
  flush();
  table_.reset();
  directory_.mark_formatted(parts_);
  finished_ = true;
  remove_marker();
}

void NewStore::remove_marker() noexcept {
  try {
    directory_.files().sync_directory(directory_.path());
    directory_.files().remove(directory_.path() / marker_name);
  } catch (const StorageError&) {
    // Beside a format it means nothing, and alone it only has the directory refused.
  }
}

}  // namespace tenure::embedded
