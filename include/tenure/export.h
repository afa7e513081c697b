#pragma once

// Marks what the shared library exports. Everything else in it is hidden.
#define TENURE_API [[gnu::visibility("default")]]
