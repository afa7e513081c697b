#include "embedded/rocksdb/table_errors.h"

#include <absl/strings/match.h>
#include <absl/strings/str_replace.h>
#include <rocksdb/sst_file_reader.h>

#include <fstream>

namespace tenure::embedded {
namespace {

namespace fs = std::filesystem;

// For the errors in which RocksDB names no file, or the wrong one.
std::string suspects_in(const fs::path& table) {
  std::string manifest;
  std::ifstream(table / "CURRENT") >> manifest;
  const bool is_named =
      manifest.starts_with("MANIFEST-") &&
      manifest.find_first_not_of("0123456789", manifest.find('-') + 1) == std::string::npos;
  std::string text = " (CURRENT names " + (is_named ? manifest : "no manifest");
  std::error_code error;
  for (fs::directory_iterator file(table, error); !error && file != fs::directory_iterator();
       file.increment(error)) {
    if (file->path().extension() != ".sst") continue;
    rocksdb::SstFileReader reader({});
    if (!reader.Open(file->path()).ok())
      text += "; " + with_real_paths(file->path()) + " is damaged";
  }
  return text + ")";
}

}  // namespace

void throw_table_error(const rocksdb::Status& status, const Directory& directory) {
  const fs::path table = directory.table_path();
  // For a missing file RocksDB gives the last name that it tried, which is LevelDB's.
  const std::string cause = absl::StrReplaceAll(status.ToString(), {{".ldb: ", ".sst: "}});
  const auto says = [&](const char* text) { return absl::StrContains(cause, text); };
  // It concludes this when CURRENT opens only at the second try.
  if (says("Direct I/O")) throw StorageError("cannot open " + with_real_paths(table / "CURRENT"));
  // It calls a missing CURRENT an invalid argument, and any file that it fails to open corrupt.
  const bool missing = status.IsPathNotFound() || status.IsInvalidArgument();
  const bool unreadable = says("IO error") && !says("No such file");
  const std::string message = with_real_paths(table.string() + ": " + cause);
  if (unreadable || !(status.IsCorruption() || (missing && directory.is_formatted()))) {
    throw StorageError(message);
  }
  throw Corruption(says(".sst") ? message : message + suspects_in(table));
}

}  // namespace tenure::embedded
