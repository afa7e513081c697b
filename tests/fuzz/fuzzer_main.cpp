// Hands the target named by TENURE_FUZZ_TARGET to libFuzzer.

#include <cstdint>
#include <filesystem>
#include <fstream>

#include "target.h"

// NOLINTBEGIN(readability-identifier-naming): libFuzzer chose these names.

// If the first argument is a directory, it is the corpus, and the seeds are put there.
extern "C" int LLVMFuzzerInitialize(const int* count, char*** arguments) {
  if (*count < 2 || !std::filesystem::is_directory((*arguments)[1])) return 0;
  const std::filesystem::path corpus = (*arguments)[1];
  size_t number = 0;
  for (const std::string& seed : tenure::fuzz::TENURE_FUZZ_TARGET().seeds()) {
    std::ofstream(corpus / ("seed-" + std::to_string(number++)), std::ios::binary) << seed;
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  tenure::fuzz::TENURE_FUZZ_TARGET().run({reinterpret_cast<const char*>(data), size});
  return 0;
}

// NOLINTEND(readability-identifier-naming)
