#pragma once

#include <cstddef>

namespace tenure::embedded {

// Memory for entries and elements, which come and go by the million. Throws std::bad_alloc.
void* allocate_node(size_t bytes);
void free_node(void* node) noexcept;

}  // namespace tenure::embedded
