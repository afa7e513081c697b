// Segments of the journal. The first byte picks a check.

#include <map>
#include <utility>

#include "embedded/rocksdb/journal_record.h"
#include "embedded/rocksdb/net_changes.h"
#include "embedded/rocksdb/segment.h"
#include "rows.h"
#include "support/temp_dir.h"

namespace tenure::fuzz {
namespace {

using embedded::JournalRecord;
using embedded::NetChanges;
using embedded::RowChange;
using embedded::Segment;
using embedded::SegmentName;
using Path = std::filesystem::path;
using Rows = std::map<std::string_view, std::string_view>;

// One file, on the heap, where AddressSanitizer sees a read past its end.
class OneFile final : public embedded::Files {
 public:
  std::vector<char> content;

  std::unique_ptr<embedded::Mapping> create(const Path& path, size_t size) override {
    content = std::vector<char>(size);
    return read(path);
  }
  std::unique_ptr<embedded::Mapping> read(const Path& /*path*/) override {
    return std::make_unique<View>(content);
  }
  void rename(const Path& /*from*/, const Path& /*to*/) override {}
  void remove(const Path& /*path*/) override {}
  void sync_directory(const Path& /*path*/) override {}
  rocksdb::Env& rocksdb_env() override { return system().rocksdb_env(); }

 private:
  struct View final : embedded::Mapping {
    explicit View(std::span<char> viewed) : span(viewed) {}
    std::span<char> bytes() const override { return span; }
    void sync() override {}

    std::span<char> span;
  };
};

struct Place {
  Place() { directory.mark_formatted(); }

  test::TempDir path;
  OneFile file;
  embedded::Directory directory{{.settings = {}, .directory = path.path(), .name = {}}, file};
};

Place& place() {
  static Place only;
  return only;
}

// What is there before the journal, so that erasures show.
Rows older_rows() { return {{"a", "old"}, {"k", "old"}, {"key-of-some-length", "old"}}; }

void erase_range(Rows& rows, std::string_view begin, std::string_view end) {
  if (begin < end) rows.erase(rows.lower_bound(begin), rows.lower_bound(end));
}

// The plain model. Returns false for a malformed record.
bool apply_record(std::string_view record, Rows& rows) {
  for (RowChange change; !record.empty();) {
    if (!JournalRecord::take_change(record, change)) return false;
    if (change.kind == RowChange::Kind::put) rows[change.key] = change.value;
    if (change.kind == RowChange::Kind::erase) rows.erase(change.key);
    if (change.kind == RowChange::Kind::erase_range) erase_range(rows, change.key, change.value);
  }
  return true;
}

// Nothing if the file is refused as damaged.
std::optional<Rows> recover(SegmentName name) {
  return unless<Corruption>([&] {
    NetChanges changes;
    Segment(place().directory, name).read_into(changes);
    changes.finish();
    Rows rows = older_rows();
    std::string_view last;
    for (const auto& [begin, end] : changes.ranges()) {
      require(last < begin && begin < end, "erased ranges are sorted and apart");
      erase_range(rows, begin, last = end);
    }
    last = {};
    for (const NetChanges::Row& row : changes.rows()) {
      require(std::exchange(last, row.key()) < row.key(), "rows are sorted and distinct");
      rows.erase(row.key());
      if (!row.is_erased()) rows[row.key()] = row.value();
    }
    return rows;
  });
}

void read_any_file(std::string_view bytes) {
  place().file.content = std::vector(bytes.begin(), bytes.end());
  const bool opens_if_synced = recover({1, SegmentName::Stage::synced}).has_value();
  require(recover({1, SegmentName::Stage::fresh}) || !opens_if_synced,
          "more is forgiven in a file that was never synced");
}

// The input is: how many records are synced | where to damage the file (2 bytes) | the bits to flip
// there, or 0 to cut it off | records, each with its end mark. They get their right checksums.
void write_and_damage(std::string_view input) {
  const size_t synced_records = take_byte(input);
  size_t damage_at = take_byte(input) << 8U;
  damage_at += take_byte(input);
  const auto flipped = static_cast<char>(take_byte(input));

  Segment segment(place().directory, 1, Segment::size_to_hold(8 * input.size() + 16));
  const size_t header_size = segment.used();
  size_t synced = 0;
  std::optional<Rows> expected = older_rows();
  for (size_t count = 1; !input.empty(); ++count) {
    const std::string_view record = take_part(input, end_mark);
    if (record.empty()) continue;
    segment.append(Segment::Frame(record));
    if (count <= synced_records) segment.sync(synced = segment.used());
    if (expected && segment.used() <= damage_at && !apply_record(record, *expected)) {
      expected.reset();
    }
  }
  segment.seal();
  if (damage_at < synced) expected.reset();
  if (damage_at < header_size && synced == 0) expected = older_rows();

  std::vector<char>& file = place().file.content;
  if (damage_at < file.size() && flipped != 0) file[damage_at] ^= flipped;
  if (damage_at < file.size() && flipped == 0) file = {file.data(), &file[damage_at]};
  require(recover(segment.name()) == expected,
          "damage to synced bytes is reported, and later damage ends the history there");
}

void run(std::string_view input) {
  switch (take_byte(input)) {
    case 'f':
      return read_any_file(input);
    case 'r':
      return rows().run(input);
    default:
      return write_and_damage(input);
  }
}

std::vector<std::string> seeds() {
  JournalRecord record;
  record.put("key-of-some-length", "value");
  record.erase_range("a", "l");
  record.put("key-of-some-other-length", std::string(200, 'v'));
  record.erase("k");
  const std::string one = std::string(record.bytes()) + end_mark;
  record.clear();
  for (int i = 0; i < 140; ++i) record.put(std::to_string(i), "");
  std::vector<std::string> inputs{"w\x01\x01\x50\x04" + one + one,
                                  "w\x01\xff\xff\x01" + one + std::string(record.bytes())};
  write_and_damage("\x01\xff\xff\x01" + one);
  inputs.push_back("f" + std::string(place().file.content.data(), 2 * one.size()));
  for (const std::string& input : rows().seeds()) inputs.push_back("r" + input);
  return inputs;
}

}  // namespace

Target journal() { return {run, seeds}; }

}  // namespace tenure::fuzz
