#pragma once

#include "embedded/open.h"

namespace tenure::embedded {

// The database of a `memory:` store: a new one, or the one that this process has open under
// Options::name. A forked child gets a copy of it, which may be torn (see Keyspace).
//
// The first open of a name decides its clock, its expiry and its max_memory, and a later one that
// asks for others throws InvalidArgument. Each open may be read-only or not.
std::shared_ptr<Database> memory_database(const Options& options);

}  // namespace tenure::embedded
