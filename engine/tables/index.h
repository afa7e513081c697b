#pragma once

// The row index: a B+ tree of keys (see labels.h), whose root is page 0. Keys are never removed.
//
// A reader fetches one level of the tree at a time, so a page may have split since its parent was
// read. The page's bounds show that, and the reader looks for the rest from the root again. This
// ends however fast rows are appended: the reader skips pages that have only rows newer than its
// version, and a split leaves the page's number with its oldest row, so each miss narrows one of
// the few pages that matter.
//
//   Page:  height (1) | low (text) | high (text) | entries (2) | each entry
//   Entry of a leaf:   key (text)
//   Entry of a branch: a child's low (text) | its oldest row (8) | its number (8)

#include "labels.h"

namespace tenure::tables {

// The rows in each range in turn, by key.
std::vector<uint64_t> find_rows(Version& version, const std::vector<KeyRange>& ranges);

// Adds the pages that change to `parts`, and counts new ones in `pages`. Without a version it
// makes a new index.
void insert_keys(Version* version, std::vector<std::string> keys, uint64_t& pages, Parts& parts);

}  // namespace tenure::tables
