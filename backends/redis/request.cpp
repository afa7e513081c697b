#include "redis/request.h"

#include <tenure/error.h>

#include <array>
#include <charconv>

namespace tenure::redis {
namespace {

// Redis's defaults for proto-max-bulk-len and client-query-buffer-limit. Past either it hangs up.
constexpr size_t longest_word = size_t{512} << 20U;
constexpr size_t longest_request = size_t{1} << 30U;
// Holds a typical batch, so that it is encoded with one allocation.
constexpr size_t first_capacity = 1000;

void append_length(std::string& bytes, char marker, size_t length) {
  std::array<char, 24> line{marker};
  char* end = std::to_chars(line.data() + 1, line.data() + line.size() - 2, length).ptr;
  *end++ = '\r';
  *end++ = '\n';
  bytes.append(line.data(), end - line.data());
}

void append_word(std::string& bytes, std::string_view word) {
  if (word.size() > longest_word || bytes.size() + word.size() > longest_request) {
    throw LimitExceeded("Redis takes at most 512 MiB in an argument and 1 GiB in a batch");
  }
  append_length(bytes, '$', word.size());
  const size_t needed = bytes.size() + word.size() + 2;
  if (needed > bytes.capacity()) bytes.reserve(needed);  // Or the line's end would copy it again.
  bytes.append(word);
  bytes += '\r';
  bytes += '\n';
}

}  // namespace

void Words::add(std::string_view word) {
  if (count_++ == 0) bytes_.reserve(first_capacity);
  append_word(bytes_, word);
}

void Queued::add(std::string_view name, std::span<const std::string_view> args) {
  append_length(bytes, '*', 1 + args.size());
  append_word(bytes, name);
  for (const std::string_view arg : args) append_word(bytes, arg);
}

std::string Request::head() const {
  std::string bytes = queued == nullptr ? std::string() : queued->bytes;
  append_length(bytes, '*', words.count() + (script_call == nullptr ? 0 : script_call->count()));
  if (script_call != nullptr) bytes.append(script_call->bytes());
  return bytes;
}

}  // namespace tenure::redis
