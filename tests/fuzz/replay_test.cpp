// Runs each fuzz target on its seeds, and on seeded mutations of them.

#include <absl/strings/escaping.h>
#include <gtest/gtest.h>

#include <random>

#include "target.h"

namespace tenure::fuzz {
namespace {

// One small change. The first byte, which picks the check, is kept.
void mutate(std::string& input, const std::string& donor, std::mt19937_64& random) {
  constexpr size_t longest_piece = 12;
  const size_t at = 1 + (random() % input.size());
  const size_t length = 1 + (random() % longest_piece);
  switch (random() % 4) {
    case 0:
      input.replace(at, 1, 1, static_cast<char>(random()));
      break;
    case 1:
      input.replace(at, 1, 1, donor[random() % donor.size()]);
      break;
    case 2:
      input.erase(at, length);
      break;
    default:
      input.insert(at, donor, random() % donor.size(), length);
  }
}

void replay(const Target& target, size_t mutations) {
  const std::vector<std::string> seeds = target.seeds();
  std::mt19937_64 random(1);  // NOLINT(cert-*): the same inputs in every run.
  for (size_t i = 0; i < seeds.size() + mutations; ++i) {
    std::string input = seeds[i % seeds.size()];
    for (size_t changes = i < seeds.size() ? 0 : 1 + (random() % 3); changes > 0; --changes) {
      mutate(input, seeds[random() % seeds.size()], random);
    }
    ASSERT_NO_THROW(target.run(input)) << "on \"" << absl::CEscape(input) << '"';
  }
}

TEST(PropertiesHold, ForAddresses) { replay(addresses(), 2000); }
TEST(PropertiesHold, ForJournals) { replay(journal(), 100); }
TEST(PropertiesHold, ForRequests) { replay(requests(), 1000); }
TEST(PropertiesHold, ForStoredObjects) { replay(stored(), 500); }
TEST(PropertiesHold, ForTexts) { replay(texts(), 2000); }

}  // namespace
}  // namespace tenure::fuzz
