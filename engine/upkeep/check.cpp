// The whole namespace is read without guards, which is quick but may see a write halfway. Each key
// that looks wrong is then checked again at one instant, and only that result counts.

#include "upkeep/check.h"

#include "graph/transaction.h"
#include "names/listing.h"
#include "upkeep/rules.h"

#include <algorithm>

namespace tenure::engine {
namespace {

// The reader is kept across pages, so that a large parent is not read again for each of its
// children, and dropped at this size to bound memory.
constexpr size_t most_records = 200'000;

struct Survey {
  explicit Survey(const Space& space) : reader(space, "", Reader::Guards::off) {}

  Reader reader;
  Rules rules{reader};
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

void check_namespace(const Space& space, std::vector<Problem>& problems) {
  std::vector<std::string> suspects;
  std::optional<Survey> survey;
  KeyScan scan(space, "*");
  for (std::vector<std::string> keys; scan.next(keys);) {
    if (!survey || survey->reader.records_read() > most_records) survey.emplace(space);
    try {
      for (Finding& finding : survey->rules.check(keys)) suspects.push_back(std::move(finding.key));
    } catch (const Corruption&) {
      survey.reset();
      std::ranges::copy_if(keys, std::back_inserter(suspects), [](const std::string& key) {
        return StoredKey::parse(key).has_value();
      });
    }
  }
  std::ranges::sort(suspects);
  suspects.erase(std::unique(suspects.begin(), suspects.end()), suspects.end());
  for (const std::string& key : suspects) {
    for (Finding& finding : check_exactly(space, key)) {
      problems.push_back({space.uri(StoredKey::parse(key)->name), std::move(finding.description)});
    }
  }
}

}  // namespace tenure::engine
