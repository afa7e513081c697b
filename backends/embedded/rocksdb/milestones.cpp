#include "embedded/rocksdb/milestones.h"

#include <algorithm>
#include <charconv>
#include <string>

namespace tenure::embedded {
namespace {

std::string name_of(Milestones::Numbers numbers) {
  return std::string(Milestones::prefix) + std::to_string(numbers.folded) + "-" +
         std::to_string(numbers.synced);
}

}  // namespace

std::optional<Milestones::Numbers> Milestones::parse(std::string_view file_name) {
  if (!file_name.starts_with(prefix)) return std::nullopt;
  Numbers numbers;
  const char* end = file_name.end();
  const char* dash = std::from_chars(file_name.begin() + prefix.size(), end, numbers.folded).ptr;
  if (dash != end) std::from_chars(dash + 1, end, numbers.synced);
  return file_name == name_of(numbers) ? std::optional(numbers) : std::nullopt;
}

std::filesystem::path Milestones::path_of(Numbers numbers) const {
  return directory_ / name_of(numbers);
}

void Milestones::create() const {
  const std::filesystem::path path = path_of(numbers());
  files_.remove(path);
  files_.create(path, 1)->sync();
}

Milestones::Numbers Milestones::numbers() const {
  const std::lock_guard lock(mutex_);
  return numbers_;
}

void Milestones::raise(Numbers reached) {
  const std::lock_guard lock(mutex_);
  const Numbers raised{std::max(numbers_.folded, reached.folded),
                       std::max(numbers_.synced, reached.synced)};
  if (raised != numbers_) {
    files_.rename(path_of(numbers_), path_of(raised));
    numbers_ = raised;
    durable_ = false;
  }
  if (!durable_) files_.sync_directory(directory_);
  durable_ = true;
}

}  // namespace tenure::embedded
