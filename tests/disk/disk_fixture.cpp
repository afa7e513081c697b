#include "disk_fixture.h"

#include <algorithm>
#include <cerrno>
#include <fstream>

#include "support/process.h"

namespace tenure::embedded {
namespace {

class FaultyMapping final : public Mapping {
 public:
  FaultyMapping(FaultyFiles& faults, const fs::path& path, size_t size)
      : faults_(faults), path_(path), real_(Files::system().create(path, size)) {}

  std::span<char> bytes() const override { return real_->bytes(); }

  void sync() override {
    ++faults_.syncs;
    test::eventually([this] { return !faults_.syncs_stall; });
    if (faults_.syncs_fail) throw_file_error("sync", path_, EIO);
    real_->sync();
  }

 private:
  FaultyFiles& faults_;
  fs::path path_;
  std::unique_ptr<Mapping> real_;
};

}  // namespace

std::unique_ptr<Mapping> FaultyFiles::create(const fs::path& path, size_t size) {
  if (full) throw_file_error("allocate", path, ENOSPC);
  return std::make_unique<FaultyMapping>(*this, path, size);
}

void FaultyFiles::remove(const fs::path& path) {
  if (folds_fail && path.filename() == "fold.new") throw_file_error("remove", path, EIO);
  system().remove(path);
}

DiskTest::DiskTest() {
  options.directory = path;
  options.settings.on_background_error = [this](const Error&) { ++background_errors; };
}

void DiskTest::open() {
  disk.reset();
  disk = std::make_unique<Disk>(options, files);
}

void DiskTest::commit(const JournalRecord& record) {
  disk->reserve(record.bytes().size());
  disk->confirm(disk->append(record));
}

void DiskTest::put(std::string_view key, std::string_view value) {
  JournalRecord record;
  record.put(key, value);
  commit(record);
}

Rows DiskTest::reopened() {
  open();
  return rows_of(*disk);
}

void DiskTest::crash() {
  // The periodic sync may rename a segment, or RocksDB drop a file, in the middle of a copy.
  const fs::path image = temp / "image";
  ASSERT_TRUE(test::eventually([&] {
    fs::remove_all(image);
    const std::vector<fs::path> before = segments();
    std::error_code error;
    fs::copy(path, image, fs::copy_options::recursive, error);
    return !error && before == segments();
  }));
  files.syncs_stall = false;
  disk.reset();
  fs::remove_all(path);
  fs::rename(image, path);
  files.folds_fail = false;
}

std::vector<fs::path> DiskTest::segments() const {
  std::vector<fs::path> found;
  for (const auto& entry : fs::directory_iterator(path)) {
    if (entry.path().filename().string().find(".journal") != std::string::npos) {
      found.push_back(entry.path());
    }
  }
  std::ranges::sort(found);
  return found;
}

Rows rows_of(const Disk& disk, std::string_view begin, std::string_view end) {
  Rows rows;
  disk.scan(begin, end, [&](std::string_view key, std::string_view value) {
    EXPECT_TRUE(rows.empty() || rows.rbegin()->first < key) << "out of order: " << key;
    rows.emplace(key, value);
  });
  return rows;
}

std::string read_file(const fs::path& path) {
  std::string bytes(fs::file_size(path), '\0');
  std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes));
  return bytes;
}

void write_file(const fs::path& path, std::string_view bytes) {
  std::ofstream(path, std::ios::binary) << bytes;
}

Rows files_under(const fs::path& directory) {
  Rows contents;
  for (const auto& entry : fs::recursive_directory_iterator(directory)) {
    contents[entry.path()] = entry.is_regular_file() ? read_file(entry.path()) : "";
  }
  return contents;
}

}  // namespace tenure::embedded
