#include "packing.h"

#include <tenure/json.h>

#include <xxhash.h>

#include <limits>

namespace tenure::tables {
namespace {

uint64_t checksum(std::string_view key, std::string_view content) {
  return XXH3_64bits_withSeed(content.data(), content.size(), XXH3_64bits(key.data(), key.size()));
}

}  // namespace

void throw_damaged(std::string_view key) {
  throw Corruption("the table's part " + shown(key) + " is missing or damaged");
}

std::string shown(std::string_view name) { return to_json(name.substr(0, 200)); }

void Packer::text(std::string_view text) {
  if (text.size() > std::numeric_limits<uint32_t>::max()) {
    throw LimitExceeded("a table's chunk holds at most 256 MiB");
  }
  number(static_cast<uint32_t>(text.size()));
  raw(text);
}

Dict::Item Packer::seal(std::string key) && {
  number(checksum(key, bytes_));
  return {std::move(key), Bytes{std::move(bytes_)}};
}

Unpacker::Unpacker(std::string_view key, const Value& part) : key_(key) {
  require(part.type() == Type::bytes);
  rest_ = part.as<Bytes>().data;
  require(rest_.size() >= sizeof(uint64_t));
  const std::string_view content = raw(rest_.size() - sizeof(uint64_t));
  require(number<uint64_t>() == checksum(key, content));
  rest_ = content;
}

}  // namespace tenure::tables
