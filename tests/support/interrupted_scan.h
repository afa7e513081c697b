#pragma once

#include <gtest/gtest.h>
#include <tenure/store.h>

#include <functional>
#include <set>
#include <string>
#include <vector>

namespace tenure::test {

// The keys that match `pattern`, sorted, by a scan that calls `interrupt` after its first page.
inline std::vector<std::string> interrupted_scan(Store& store, std::string_view pattern,
                                                 size_t page_size,
                                                 const std::function<void()>& interrupt) {
  ScanPage page = store.scan("", pattern, page_size);
  EXPECT_NE(page.cursor, "") << "the scan ended before it could be interrupted";
  std::set<std::string> keys(page.keys.begin(), page.keys.end());
  interrupt();
  while (!page.cursor.empty()) {
    page = store.scan(page.cursor, pattern, page_size);
    keys.insert(page.keys.begin(), page.keys.end());
  }
  return {keys.begin(), keys.end()};
}

}  // namespace tenure::test
