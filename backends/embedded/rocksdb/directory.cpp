#include "embedded/rocksdb/directory.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/strip.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <fstream>
#include <optional>
#include <set>

#include "embedded/rocksdb/directory_lock.h"

namespace tenure::embedded {
namespace {

namespace fs = std::filesystem;

constexpr int format_version = 1;
constexpr const char* format_prefix = "Tenure store, format ";
constexpr const char* format_name = "tenure.format";
constexpr const char* format_draft_name = "tenure.format.new";
constexpr const char* lock_name = DirectoryLock::file_name;
constexpr const char* table_name = "rows";

// What a file system, a desktop or Git leaves in a directory that its user thinks of as empty.
constexpr std::array<std::string_view, 4> harmless_names{"lost+found", ".DS_Store", ".gitignore",
                                                         ".gitkeep"};

std::string file_name(SegmentName name) {
  return absl::StrCat(absl::Dec(name.number, absl::kZeroPad8), ".journal",
                      name.stage == SegmentName::Stage::fresh ? ".new" : "");
}

std::optional<SegmentName> parse_segment_name(std::string_view text) {
  SegmentName name;
  std::from_chars(text.begin(), text.end(), name.number);
  if (!text.ends_with(".new")) name.stage = SegmentName::Stage::synced;
  return text == file_name(name) ? std::optional(name) : std::nullopt;
}

std::set<std::string> names_in(const fs::path& path) {
  std::set<std::string> names;
  std::error_code error;
  for (fs::directory_iterator entry(path, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    names.insert(entry->path().filename());
  }
  if (error) throw_file_error("list", path, error.value());
  return names;
}

}  // namespace

void Directory::require_no_owner(const fs::path& path) {
  if (is_there(path / format_name)) DirectoryLock::require_free(path);
}

// RocksDB starts a new manifest whenever it is opened for writing, and names it in this file.
std::string Directory::edition(const fs::path& path) {
  const fs::path current = path / table_name / "CURRENT";
  struct stat status{};
  std::string manifest;
  if (::stat(current.c_str(), &status) != 0 || !(std::ifstream(current) >> manifest)) return {};
  return absl::StrCat(manifest, " ", status.st_mtim.tv_sec, ".", status.st_mtim.tv_nsec);
}

Directory::Directory(const Options& options, Files& files) : files_(files) {
  // The program may change its working directory while the store is open.
  std::error_code error;
  path_ = fs::absolute(options.directory, error);
  if (error) throw_file_error("open", options.directory, error.value());

  const fs::file_type type = fs::status(path_, error).type();
  if (type == fs::file_type::none) throw_file_error("open", path_, error.value());
  const bool exists = type != fs::file_type::not_found;
  if (exists && type != fs::file_type::directory) {
    throw InvalidArgument(path_.string() + " is a file, and a store needs a directory");
  }
  const bool read_only = options.settings.read_only;
  if (!exists && !read_only) create();
  if (exists || !read_only) {
    pin_ = std::make_unique<Descriptor>(path_, O_PATH | O_DIRECTORY);
    path_ = pin_->pinned_path(path_);
    formatted_ = inspect();
  }
  if (!formatted_ && read_only) throw NotFound("there is no store in " + with_real_paths(path_));
  lock_ = std::make_unique<DirectoryLock>(path_, options.settings);
  // Another process may have made the store before the lock was ours.
  if (!formatted_) formatted_ = inspect();
  if (formatted_) find_milestones();
}

// Copying a directory over an older copy of itself leaves several.
void Directory::find_milestones() {
  std::optional<Milestones::Numbers> newest;
  for (const std::string& name : names_in(path_)) {
    const auto found = Milestones::parse(name);
    if (found && (!newest || found->folded + found->synced > newest->folded + newest->synced)) {
      newest = found;
    }
  }
  if (!newest) throw Corruption(with_real_paths(path_ / Milestones::prefix) + "* is missing");
  milestones_ = std::make_unique<Milestones>(files_, path_, *newest);
}

Directory::~Directory() = default;

void Directory::create() const {
  const fs::path existing = nearest_existing(path_);
  std::error_code error;
  fs::create_directories(path_, error);
  if (error) throw_file_error("create", path_, error.value());
  for (fs::path made = path_; made != existing; made = made.parent_path()) {
    files_.sync_directory(made.parent_path());
  }
}

bool Directory::inspect() const {
  // Listed first, so that a store being made by another process is never taken for a foreign one.
  const std::set<std::string> names = names_in(path_);
  if (is_there(path_ / format_name)) {
    check_format();
    return true;
  }
  const bool begun = is_there(path_ / lock_name);
  for (const std::string& name : names) {
    const auto reached = Milestones::parse(name);
    if (begun && (parse_segment_name(name) || (reached && *reached != Milestones::Numbers{}))) {
      throw Corruption(with_real_paths(path_ / format_name) + " is missing");
    }
    const bool ours =
        begun && (reached || name == lock_name || name == table_name || name == format_draft_name);
    if (!ours && std::ranges::count(harmless_names, name) == 0) {
      throw InvalidArgument(with_real_paths(path_) +
                            " is not a Tenure store: it holds other files, such as " + name +
                            ". Use a new or empty directory");
    }
  }
  return false;
}

void Directory::check_format() const {
  const fs::path path = path_ / format_name;
  const auto file = files_.read(path);
  absl::string_view text(file->bytes().data(), file->bytes().size());
  int version = 0;
  if (!absl::ConsumePrefix(&text, format_prefix) ||
      !absl::SimpleAtoi(text.substr(0, text.find('\n')), &version) || version < 1) {
    throw Corruption(with_real_paths(path) + " does not hold a format version");
  }
  if (version > format_version) {
    throw InvalidArgument(absl::StrCat("the store in ", with_real_paths(path_), " has format ",
                                       version, ", and this version of Tenure reads up to format ",
                                       format_version));
  }
}

void Directory::mark_formatted(uint64_t folded) {
  milestones_ = std::make_unique<Milestones>(files_, path_, Milestones::Numbers{.folded = folded});
  milestones_->create();
  // Whoever made the directory may not have synced its name.
  if (::access((path_ / "..").c_str(), R_OK) == 0) files_.sync_directory(path_ / "..");
  const std::string text = absl::StrCat(format_prefix, format_version, "\n");
  const fs::path draft = path_ / format_draft_name;
  files_.remove(draft);
  const auto file = files_.create(draft, text.size());
  file->write(0, text, {});
  file->sync();
  files_.sync_directory(path_);  // The other entries must not be lost once the format is there.
  files_.rename(draft, path_ / format_name);
  files_.sync_directory(path_);
  formatted_ = true;
}

fs::path Directory::table_path() const { return path_ / table_name; }

fs::path Directory::path_of(SegmentName name) const { return path_ / file_name(name); }

std::vector<SegmentName> Directory::segments() const {
  std::vector<SegmentName> segments;
  for (const std::string& text : names_in(path_)) {
    if (const auto name = parse_segment_name(text)) segments.push_back(*name);
  }
  std::ranges::sort(segments);
  return segments;
}

}  // namespace tenure::embedded
