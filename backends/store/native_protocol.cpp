#include "store/native_protocol.h"

#include <new>

namespace tenure::native {
namespace {

struct ErrorCode {
  std::string_view prefix;
  bool (*describes)(const std::exception&);
  void (*raise)(const std::string&);
};

template <class Class>
constexpr ErrorCode code_for(std::string_view prefix) {
  return {prefix,
          [](const std::exception& error) { return dynamic_cast<const Class*>(&error) != nullptr; },
          [](const std::string& message) { throw Class(message); }};
}

constexpr std::array codes{
    code_for<LimitExceeded>("OOM "),      code_for<Unavailable>("UNAVAILABLE "),
    code_for<OutcomeUnknown>("UNKNOWN "), code_for<StorageError>("STORAGE "),
    code_for<Corruption>("CORRUPTION "),  code_for<InvalidArgument>("INVALID "),
    code_for<NotFound>("NOTFOUND "),
};

}  // namespace

std::string error_text(const std::exception& error) {
  if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr) {
    return "OOM the server is out of memory";
  }
  for (const ErrorCode& code : codes) {
    if (code.describes(error)) return std::string(code.prefix) + error.what();
  }
  return std::string("ERR ") + error.what();
}

void throw_if_store_error(std::string_view text) {
  if (text == goodbye) throw Unavailable("the server is stopping");
  for (const ErrorCode& code : codes) {
    if (text.starts_with(code.prefix)) code.raise(std::string(text.substr(code.prefix.size())));
  }
}

}  // namespace tenure::native
