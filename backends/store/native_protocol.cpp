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

std::array<int64_t, 7> encode_stats(const StoreStats& stats) {
  const auto number = [](std::optional<uint64_t> known) {
    return known ? static_cast<int64_t>(*known) : -1;
  };
  return {number(stats.keys),
          number(stats.expired),
          number(stats.backlog),
          number(stats.memory),
          number(stats.max_memory),
          number(stats.disk),
          stats.lag ? stats.lag->count() : -1};
}

StoreStats decode_stats(std::span<const Reply> numbers) {
  const auto number = [&](size_t index) -> std::optional<uint64_t> {
    if (index >= numbers.size() || numbers[index].integer() < 0) return std::nullopt;
    return numbers[index].integer();
  };
  return {.keys = number(0).value_or(0),
          .expired = number(1).value_or(0),
          .backlog = number(2),
          .lag = number(6) ? std::optional(Millis(*number(6))) : std::nullopt,
          .memory = number(3),
          .max_memory = number(4),
          .disk = number(5)};
}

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
