#pragma once

#include <string>
#include <vector>

namespace tenure::test {

using Words = std::vector<std::string>;

// A request in RESP, the protocol of Redis.
inline std::string encode(const Words& words) {
  std::string request = "*" + std::to_string(words.size()) + "\r\n";
  for (const std::string& word : words) {
    request += "$" + std::to_string(word.size()) + "\r\n" + word + "\r\n";
  }
  return request;
}

}  // namespace tenure::test
