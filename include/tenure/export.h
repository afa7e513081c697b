#pragma once

// Marks what the shared library exports. Everything else in it is hidden.
#define TENURE_API [[gnu::visibility("default")]]

#if __cplusplus < 202002L
#error "Tenure needs C++20: compile with -std=c++20 or later."
#endif
