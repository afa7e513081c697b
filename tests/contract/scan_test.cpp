#include <set>

#include "store_contract.h"

namespace tenure::contract {
namespace {

using Keys = std::vector<std::string>;
using Scanning = StoreTest;
TENURE_ON_EVERY_CANDIDATE(Scanning);

TEST_P(Scanning, PatternsAreRedisGlobs) {
  for (const char* key : {"a", "ab", "b", "c", "a*", "[a]", "{x}:a"}) store->set(key, "v");
  EXPECT_EQ(keys_of(*store, "a*"), (Keys{"a", "a*", "ab"}));
  EXPECT_EQ(keys_of(*store, "a\\*"), Keys{"a*"});
  EXPECT_EQ(keys_of(*store, "?"), (Keys{"a", "b", "c"}));
  EXPECT_EQ(keys_of(*store, "[a-b]"), (Keys{"a", "b"}));
  EXPECT_EQ(keys_of(*store, "[^a]"), (Keys{"b", "c"}));
  EXPECT_EQ(keys_of(*store, "\\[a\\]"), Keys{"[a]"});
  EXPECT_EQ(keys_of(*store, "{x}:*"), Keys{"{x}:a"});
}

TEST_P(Scanning, KeysThatStayAreFoundWhileOthersComeAndGo) {
  constexpr size_t staying = 1000;
  for (size_t i = 0; i < staying; ++i) store->set("stays" + std::to_string(i), "v");
  std::set<std::string> found;
  ScanPage page;
  int pages = 0;
  do {
    page = store->scan(page.cursor, "stays*", 50);
    EXPECT_LT(page.keys.size(), staying / 2);
    found.insert(page.keys.begin(), page.keys.end());
    Batch churn;
    for (int i = 0; i < 500 && pages < 20; ++i) {
      const std::string key = std::to_string(pages % 10 * 500 + i);
      pages < 10 ? churn.add(Op::set, key, "v") : churn.add(Op::del, key);
    }
    store->run(churn);
  } while (!page.cursor.empty() && ++pages < 10'000);
  EXPECT_TRUE(page.cursor.empty());
  EXPECT_EQ(found.size(), staying);
}

TEST_P(Scanning, ACursorThatTheStoreNeverGaveIsRefused) {
  EXPECT_THROW(store->scan("not a cursor", "*", 10), InvalidArgument);
}

}  // namespace
}  // namespace tenure::contract
