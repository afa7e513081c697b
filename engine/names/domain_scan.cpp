#include "names/domain_scan.h"

#include "layout/names.h"

#include <utility>

namespace tenure::engine {
namespace {

// Some 60,000 keys. With less, many namespaces would have short pages, and more round trips.
constexpr size_t most_gathered_bytes = size_t{4} << 20;
// Redis repeats a few of the latest keys if its table shrinks during a scan.
constexpr size_t keys_to_remember = 2000;

size_t bytes_of(const std::string& key) { return sizeof(std::string) + key.size(); }

}  // namespace

Spaces spaces_named(const std::shared_ptr<Store>& store, std::string_view domain,
                    std::span<const std::string> names) {
  Spaces spaces;
  for (const std::string& name : names) {
    spaces.push_back(std::make_shared<Space>(store, domain, name));
  }
  return spaces;
}

DomainScan::DomainScan(const Spaces& spaces, Of wanted)
    : spaces_(spaces),
      kind_(wanted == Of::keys ? "" : key_kind::record),
      wanted_(wanted),
      done_(spaces.empty()),
      gathered_(spaces.size()) {
  if (spaces.empty()) return;
  for (size_t i = 0; i < spaces.size(); ++i) by_prefix_.emplace(spaces[i]->keys().prefix(), i);
  // For a single namespace, a Cluster asks only the primary that has it.
  const Space& first = *spaces.front();
  const Keys keys(first.domain_name(), spaces.size() == 1 ? first.name() : "*");
  pattern_ = cat(keys.prefix(), kind_, wanted == Of::names ? "[^~]*" : "*");
}

bool DomainScan::next(Page& page) {
  page.keys.clear();
  if (complete_.empty()) {
    if (done_) return false;
    scan_on();
  }
  if (!complete_.empty()) {
    page = std::move(complete_.front());
    complete_.pop_front();
  }
  return true;
}

void DomainScan::scan_on() {
  ScanPage found = spaces_.front()->store().scan(cursor_, pattern_, keys_per_page);
  cursor_ = std::move(found.cursor);
  done_ = cursor_.empty();
  if (recent_keys_.size() >= keys_to_remember) older_keys_ = std::exchange(recent_keys_, {});
  for (const std::string& key : found.keys) {
    if (!is_repeat(key)) gather(key);
  }
  if (!done_ && gathered_bytes_ < most_gathered_bytes) return;
  for (size_t space = 0; space < gathered_.size(); ++space) complete_page(space);
}

bool DomainScan::is_repeat(const std::string& key) {
  return older_keys_.contains(key) || !recent_keys_.insert(key).second;
}

void DomainScan::gather(std::string_view key) {
  const std::string_view prefix = key.substr(0, key.find('}') + 2);
  const auto space = by_prefix_.find(prefix);
  key.remove_prefix(prefix.size());
  // The pattern's star may have run on into an object's name, and so matched another kind of key.
  if (space == by_prefix_.end() || !key.starts_with(kind_)) return;
  key.remove_prefix(kind_.size());
  if (wanted_ == Of::names && is_anonymous(key)) return;
  std::vector<std::string>& keys = gathered_[space->second];
  gathered_bytes_ += bytes_of(keys.emplace_back(key));
  if (keys.size() == keys_per_page) complete_page(space->second);
}

void DomainScan::complete_page(size_t space) {
  if (gathered_[space].empty()) return;
  for (const std::string& key : gathered_[space]) gathered_bytes_ -= bytes_of(key);
  complete_.push_back({space, std::exchange(gathered_[space], {})});
}

}  // namespace tenure::engine
