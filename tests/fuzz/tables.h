#pragma once

#include <tenure/namespace.h>

#include "target.h"

namespace tenure::fuzz {

// A part of the target stored(). The input is the key and the content of each of a table's parts,
// each with its end mark. They get their right checksums.
void forge_table(const Namespace& ns, std::string_view input);
std::vector<std::string> table_seeds();

}  // namespace tenure::fuzz
