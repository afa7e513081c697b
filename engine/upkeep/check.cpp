// Everything is read without guards, which is quick but may see a write halfway. Each key
// that looks wrong is then checked again at one instant, and only that result counts.

#include "upkeep/check.h"

#include "graph/transaction.h"
#include "upkeep/rules.h"

#include <algorithm>
#include <map>
#include <set>

namespace tenure::engine {
namespace {

// Readers are kept across pages, so that a large parent is not read again for each of its children.
// They are dropped once they have read as much as it would cost to start again, within these bounds
// on memory. A record takes some 3 KiB, with what is read along with it.
constexpr size_t least_records_kept = 10'000;
constexpr size_t most_records_kept = 200'000;
// Starting again may repeat the costliest page, which must be a small part of the work in between.
constexpr size_t costliest_pages_kept = 4;

// Finds the keys that look wrong.
class Survey {
 public:
  std::vector<std::string> suspects_among(const Space& space, std::span<const std::string> keys) {
    const size_t worth = std::max(parents_slots_, costliest_pages_kept * costliest_page_);
    if (records_ > std::clamp(worth, least_records_kept, most_records_kept)) *this = {};
    std::vector<std::string> suspects;
    try {
      for (Finding& finding : check(space, keys)) suspects.push_back(std::move(finding.key));
    } catch (const Corruption&) {
      *this = {};
      std::ranges::copy_if(keys, std::back_inserter(suspects), [](const std::string& key) {
        return StoredKey::parse(key).has_value();
      });
    }
    return suspects;
  }

 private:
  struct Reading {
    explicit Reading(const Space& space) : reader(space, "", Reader::Guards::off) {}

    Reader reader;
    Rules rules{reader};
  };

  std::vector<Finding> check(const Space& space, std::span<const std::string> keys) {
    auto& [reader, rules] = readings_.try_emplace(&space, space).first->second;
    const size_t records_before = reader.records_read();
    const size_t slots_before = rules.slots_of_large_parents();
    std::vector<Finding> findings = rules.check(keys);
    records_ += reader.records_read() - records_before;
    costliest_page_ = std::max(costliest_page_, reader.records_read() - records_before);
    parents_slots_ += rules.slots_of_large_parents() - slots_before;
    return findings;
  }

  std::map<const Space*, Reading> readings_;
  // What those have read together.
  size_t records_ = 0;
  size_t costliest_page_ = 0;  // In records.
  size_t parents_slots_ = 0;
};

std::vector<Finding> check_exactly(const Space& space, const std::string& key) {
  std::vector<Finding> findings;
  try {
    transact(
        space, StoredKey::parse(key)->name,
        [&](Transaction& txn) { findings = Rules(txn).check({&key, 1}); },
        Transaction::Holding::nothing);
  } catch (const Corruption& error) {
    findings = {{key, error.what()}};
  }
  return findings;
}

}  // namespace

std::vector<Problem> find_problems(const Spaces& spaces) {
  std::set<std::pair<size_t, std::string>> suspects;
  Survey survey;
  DomainScan scan(spaces, DomainScan::Of::keys);
  for (DomainScan::Page page; scan.next(page);) {
    for (std::string& key : survey.suspects_among(*spaces[page.space], page.keys)) {
      suspects.emplace(page.space, std::move(key));
    }
  }
  std::vector<Problem> problems;
  for (const auto& [index, key] : suspects) {
    const Space& space = *spaces[index];
    for (Finding& finding : check_exactly(space, key)) {
      problems.push_back({space.uri(StoredKey::parse(key)->name), std::move(finding.description)});
    }
  }
  return problems;
}

}  // namespace tenure::engine
