#include "version.h"

#include "chunk.h"

#include <tenure/codec.h>

#include <algorithm>
#include <random>

namespace tenure::tables {
namespace {

constexpr uint8_t format = 1;
// Far more than a store holds, and far from overflowing.
constexpr uint64_t most_rows = uint64_t{1} << 62U;
// Beside fetching more chunks than this, a round trip to count them costs nothing.
constexpr uint64_t most_chunks_on_trust = 4096;

}  // namespace

uint64_t random_id() {
  std::random_device device;  // A seeded generator would repeat itself after a fork.
  return std::uniform_int_distribution<uint64_t>(1)(device);
}

std::string Field::chunk_key(size_t number) const {
  return std::to_string(number) + ':' + std::to_string(id);
}

Header Header::unpack(const Value& part) {
  Unpacker in(header_key, part);
  in.require(in.number<uint8_t>() == format);
  Header header;
  for (uint64_t* number : {&header.lineage, &header.stamp, &header.rows, &header.pages}) {
    *number = in.number<uint64_t>();
  }
  header.levels = in.number<uint32_t>();
  const auto count = in.number<uint32_t>();
  in.require(header.levels < count && header.rows <= most_rows);
  while (header.fields.size() < count) {
    const auto id = in.number<uint64_t>();
    const auto type = static_cast<ColumnType>(in.number<uint8_t>());
    in.require(type <= ColumnType::category);
    header.fields.push_back({id, type, std::string(in.text())});
  }
  in.finish();
  return header;
}

Dict::Item Header::pack() const {
  Packer out;
  out.number(format);
  for (const uint64_t number : {lineage, stamp, rows, pages}) out.number(number);
  out.number(levels);
  out.number<uint32_t>(fields.size());
  for (const Field& field : fields) {
    out.number(field.id);
    out.number(static_cast<uint8_t>(field.type));
    out.text(field.name);
  }
  return std::move(out).seal(std::string(header_key));
}

size_t Header::position_of(std::string_view name) const {
  const auto field = std::ranges::find(fields, name, &Field::name);
  if (field == fields.end()) throw NotFound("the table has no column " + shown(name));
  return field - fields.begin();
}

size_t Header::chunks() const { return (rows + chunk_rows - 1) / chunk_rows; }

Version::Version(Source source, std::optional<std::string_view> type, Purpose purpose)
    : source_(std::move(source)), purpose_(purpose) {
  const std::vector<std::optional<Value>> found = source_.get_many({type_key, header_key});
  if (type) expect_mark(*type, found[0]);
  stored_ = found[1].value_or(Value());
  header_ = Header::unpack(stored_);
  latest_rows_ = header_.rows;
}

Dict::Item Version::stored_header() const { return {header_key, stored_}; }

void Version::expect_chunks(uint64_t chunks, size_t fields) {
  if (chunks <= most_chunks_on_trust / fields || chunks <= source_.size() / fields) return;
  if (source_.get_many({header_key})[0] != stored_) throw Outdated();
  throw_damaged(header_key);
}

std::vector<Value> Version::fetch(const std::vector<std::string>& keys) {
  if (keys.empty()) return {};
  Array wanted;
  wanted.reserve(keys.size() + 1);
  for (const std::string& key : keys) wanted.push_back(key);
  wanted.push_back(header_key);
  std::vector<std::optional<Value>> found = source_.get_many(wanted);

  bool has_same_fields = true;
  latest_rows_ = header_.rows;
  if (found.back() != stored_) {
    if (purpose_ == Purpose::change || !found.back()) throw Outdated();
    const Header latest = Header::unpack(*found.back());
    if (latest.lineage != header_.lineage || latest.rows < header_.rows) throw Outdated();
    has_same_fields = latest.fields == header_.fields;
    latest_rows_ = latest.rows;
  }
  latest_header_ = std::move(*found.back());
  std::vector<Value> parts;
  parts.reserve(keys.size());
  for (size_t i = 0; i < keys.size(); ++i) {
    if (!found[i] && !has_same_fields) throw Outdated();
    if (!found[i]) throw_damaged(keys[i]);
    parts.push_back(std::move(*found[i]));
  }
  return parts;
}

}  // namespace tenure::tables
