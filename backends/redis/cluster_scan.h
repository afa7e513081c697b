#pragma once

#include "redis/cluster.h"

namespace tenure::redis {

// A page of Store::scan, from the one primary that can hold the pattern's keys or from each in
// turn.
//
// SCAN knows nothing of keys that have left its node. So each page is read by a script that runs
// only while the slots in question are all on that node, and a cursor says which layout it counts
// in. Under another layout the scan starts over.
ScanPage scan_cluster(Cluster::Attempt& attempt, std::string_view cursor, std::string_view pattern,
                      size_t count);

}  // namespace tenure::redis
