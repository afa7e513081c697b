#pragma once

// A backup asked for by an attached process. The owner may have rights that the asker lacks, so it
// is never told where the backup goes: it makes a copy inside the store's directory, and the asker
// backs that up with its own rights.

#include "redis/open.h"
#include "server/service.h"
#include "shared/open.h"

namespace tenure::shared {

// The owner's side.
std::map<std::string, server::ExtraCommand> backup_commands(const std::shared_ptr<Store>& store,
                                                            const std::filesystem::path& directory);

// The asker's side. `source` names the store's directory.
void back_up_through(redis::Options owner, embedded::Options source, const std::string& target);

}  // namespace tenure::shared
