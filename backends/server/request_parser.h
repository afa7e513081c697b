#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace tenure::server {

// The bytes are not a request, and nothing after them can be trusted. The text is Redis's.
class ProtocolError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Finds requests in a stream: RESP arrays of bulk strings, or inline commands. An announced size
// allocates nothing, and the time is linear however the bytes are split up.
class RequestParser {
 public:
  // Redis's limits, in bytes, on an inline request and on a bulk string.
  static constexpr size_t longest_line = 64 << 10;
  static constexpr size_t longest_word = size_t{512} << 20U;

  // If `input` starts with a whole request, appends its words, of which there may be none, and
  // returns its size. Otherwise returns 0, and the next call must start with the same bytes unless
  // reset() comes first. The words point into `input`, or into this parser until its next call if
  // the request is inline. Throws ProtocolError, also for a request of over `most_bytes`.
  size_t parse(std::string_view input, size_t most_bytes, std::vector<std::string_view>& words);

  void reset() { checked_ = words_left_ = 0; }

  static bool is_inline(std::string_view request) { return request[0] != '*'; }

 private:
  size_t parse_array(std::string_view input, size_t most_bytes,
                     std::vector<std::string_view>& words);
  size_t parse_inline(std::string_view input, size_t most_bytes,
                      std::vector<std::string_view>& words);

  // How far an incomplete request has been read.
  size_t checked_ = 0;
  size_t words_left_ = 0;

  std::string unquoted_;  // The words of the last inline request.
};

}  // namespace tenure::server
