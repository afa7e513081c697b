#include "embedded/rows.h"

#include <absl/container/flat_hash_set.h>
#include <absl/container/inlined_vector.h>
#include <absl/strings/escaping.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "embedded/packed.h"
#include "embedded/word.h"

namespace tenure::embedded {
namespace {

constexpr std::string_view head_tag = "h";
constexpr std::string_view element_tag = "l";
constexpr unsigned timed_flag = 0x10;
constexpr unsigned boxed_flag = 0x20;
constexpr unsigned one_chunk_flag = 0x40;
constexpr size_t id_size = 2 * Word::size;

// Erasing a range is one change in the journal, but each range slows RocksDB until it is compacted.
constexpr size_t most_erased_singly = 256;

// A copy costs at most one row for every eight erasures, and about 100 microseconds at a time.
constexpr size_t erasures_when_worn = 8192;
constexpr size_t most_renewed = 1024;

class IdBytes {
 public:
  explicit IdBytes(BoxId id) {
    Word(id.opening).text().copy(bytes_.data(), Word::size);
    Word(id.serial).text().copy(bytes_.data() + Word::size, Word::size);
  }

  std::string_view text() const { return {bytes_.data(), id_size}; }

 private:
  std::array<char, id_size> bytes_{};
};

std::string first_row_of(BoxId id) { return std::string(element_tag).append(IdBytes(id).text()); }
std::string end_row_of(BoxId id) { return first_row_of({id.opening, id.serial + 1}); }

std::string shown(std::string_view key) {
  constexpr size_t longest_shown = 200;
  return "'" + absl::CHexEscape(std::string(key.substr(0, longest_shown))) + "'";
}

void put_head(std::string_view key, const Value& value, JournalRecord& record) {
  const bool timed = value.deadline != no_deadline;
  const bool boxed = value.box != nullptr;
  const auto flags = static_cast<char>(static_cast<unsigned>(value.type) |
                                       (timed ? timed_flag : 0) | (boxed ? boxed_flag : 0) |
                                       (boxed && is_one_chunk(value) ? one_chunk_flag : 0));
  record.put({head_tag, key}, {{&flags, 1},
                               timed ? Word(value.deadline).text() : std::string_view(),
                               boxed ? IdBytes(value.box->id).text() : value.bytes});
}

void describe_head(const Slot& slot, JournalRecord& record) {
  if (slot.exists()) {
    put_head(slot.key.text, slot.value, record);
  } else if (slot.stored != nullptr) {
    record.erase({head_tag, slot.key.text});
  }
}

void put_element(const Box& box, const Element& element, JournalRecord& record) {
  record.put({element_tag, IdBytes(box.id).text(), element.name()}, {element.value()});
}

void erase_element(const Box& box, const Element& element, JournalRecord& record) {
  record.erase({element_tag, IdBytes(box.id).text(), element.name()});
}

void erase_elements(const Box& box, JournalRecord& record) {
  if (box.cold && static_cast<const ColdBox&>(box).one_chunk) {
    record.erase({element_tag, IdBytes(box.id).text(), Word(uint64_t{0}).text()});
  } else if (!box.cold && box.size() + box.erasures <= most_erased_singly) {
    box.for_each([&](const Element& element) { erase_element(box, element, record); });
  } else {
    record.erase_range(first_row_of(box.id), end_row_of(box.id));
  }
}

bool is_score(std::string_view bytes) {
  return bytes.size() == Word::size && !std::isnan(Word::read<double>(bytes));
}

bool is_small_value(Type type, std::string_view bytes) {
  if (bytes.size() > small_limit(type)) return false;
  if (type == Type::string) return true;
  absl::InlinedVector<std::string_view, 32> names;
  std::optional<std::pair<double, std::string_view>> last_ranked;
  for (packed::Reader reader(bytes); !reader.done();) {
    if (!reader.has_whole_item()) return false;
    const std::string_view name = reader.next();
    if (type != Type::list) names.push_back(name);
    if (type == Type::list || type == Type::set) continue;
    if (!reader.has_whole_item()) return false;
    const std::string_view value = reader.next();
    if (type == Type::hash) continue;
    if (!is_score(value)) return false;
    const std::pair ranked(Word::read<double>(value), name);
    if (std::exchange(last_ranked, ranked) >= ranked) return false;
  }
  std::ranges::sort(names);
  return !bytes.empty() && std::ranges::adjacent_find(names) == names.end();
}

struct Head {
  Value value;  // Without its box.
  std::string_view box_id = {};
  bool one_chunk = false;
};

std::optional<Head> parse_head(std::string_view row) {
  if (row.empty()) return std::nullopt;
  const unsigned flags = static_cast<uint8_t>(row[0]);
  row.remove_prefix(1);
  Value value{.type = static_cast<Type>(flags & ~(timed_flag | boxed_flag | one_chunk_flag))};
  if (value.type < Type::string || value.type > Type::sorted_set) return std::nullopt;
  if ((flags & timed_flag) != 0) {
    if (row.size() < Word::size) return std::nullopt;
    value.deadline = Word::read<int64_t>(row);
    row.remove_prefix(Word::size);
  }
  if ((flags & boxed_flag) != 0) {
    if (row.size() != id_size) return std::nullopt;
    return Head{value, row, (flags & one_chunk_flag) != 0};
  }
  if (!is_small_value(value.type, row)) return std::nullopt;
  value.bytes = row;
  return Head{value};
}

Head head_of(std::string_view key, std::string_view row) {
  const std::optional<Head> head = key.starts_with(head_tag) ? parse_head(row) : std::nullopt;
  if (!head) fail_as_corrupt("a malformed row", key);
  return *head;
}

// Positions start in the middle (see list_value.cpp), and wrapping round would disorder them.
bool is_list_position(std::string_view name) {
  constexpr uint64_t margin = uint64_t{1} << 48U;
  if (name.size() != Word::size) return false;
  const auto position = Word::read<uint64_t>(name);
  return position >= margin && position <= UINT64_MAX - margin;
}

// `offset` is the size of the values before it.
bool is_element(Type type, std::string_view name, std::string_view row, uint64_t offset) {
  if (type == Type::sorted_set) return is_score(row);
  if (type == Type::list) return is_list_position(name);
  return type != Type::string || name == Word(offset).text();
}

}  // namespace

void renew_worn_boxes(Transaction& transaction) {
  if (transaction.changes().empty()) return;
  for (Slot* slot : transaction.slots()) {
    const Box* box = slot->value.box;
    if (box == nullptr || box->cold) continue;
    if (box->erasures < erasures_when_worn || box->size() > most_renewed) continue;
    transaction.assign_box(*slot, slot->value.type);
    size_t index = 0;
    box->for_each([&](const Element& element) {
      const Name name(element.name(), element.table_hash());
      transaction.exchange(*slot, nullptr, Element::make(name, element.value()), index++);
    });
  }
}

void describe_changes(const Transaction& transaction, JournalRecord& record) {
  // Erasures go first, since one element may have taken the name that another gave up.
  for (const auto& [box, out, in, index] : transaction.changes()) {
    if (out == nullptr || box->created || (in != nullptr && in->name() == out->name())) continue;
    erase_element(*box, *out, record);
  }
  for (const Box* box : transaction.dropped_boxes()) {
    if (!box->created) erase_elements(*box, record);
  }
  for (const auto& [box, out, in, index] : transaction.changes()) {
    if (in == nullptr || in->removed() || box->dropped) continue;
    put_element(*box, *in, record);
  }
  for (const Slot* slot : transaction.slots()) {
    if (slot->dirty) describe_head(*slot, record);
  }
}

void describe_key(std::string_view key, const Value& value, JournalRecord& record) {
  put_head(key, value, record);
  if (value.box == nullptr) return;
  value.box->for_each([&](const Element& element) { put_element(*value.box, element, record); });
}

void load_heads(const Disk& disk, Keyspace& keyspace, SmallValues small_values) {
  const int64_t now = keyspace.now();
  const auto add = [&](std::string_view key, std::string_view row) {
    auto [value, box_id, one_chunk] = head_of(key, row);
    value.cold = !box_id.empty() || small_values == SmallValues::cold;
    if (value.cold) value.bytes = {};
    if (!box_id.empty()) {
      const BoxId id{Word::read<uint64_t>(box_id), Word::read<uint64_t>(box_id.substr(Word::size))};
      value.box = std::make_unique<ColdBox>(id, one_chunk).release();
    }
    const Name name(key.substr(head_tag.size()));
    keyspace.shard(Keyspace::shard_of(name)).put(name, nullptr, value, now);
  };
  // Every row on either side of the elements must be a head.
  disk.scan({}, first_row_of({}), add);
  disk.scan(std::string(1, static_cast<char>(element_tag[0] + 1)), {}, add);
}

std::optional<std::string> read_small_value(const Disk& disk, std::string_view key, Type type) {
  const std::string row_key = std::string(head_tag).append(key);
  std::optional<std::string> bytes;
  disk.read(row_key, row_key + '\0', [&](std::string_view /*key*/, std::string_view row) {
    const std::optional<Head> head = parse_head(row);
    if (head && head->box_id.empty() && head->value.type == type) bytes = head->value.bytes;
  });
  return bytes;
}

std::unique_ptr<Box> read_box(const Disk& disk, std::string_view key, Type type, BoxId id,
                              size_t largest) {
  std::unique_ptr<Box> box = Box::make(type, id);
  uint64_t offset = 0;
  bool valid = true;
  disk.read(first_row_of(id), end_row_of(id), [&](std::string_view name, std::string_view row) {
    name.remove_prefix(element_tag.size() + id_size);
    valid = valid && is_element(type, name, row, offset);
    if (!valid) return;
    if (static_cast<size_t>(box->bytes) + row.size() > largest) {
      throw LimitExceeded("the value of " + shown(key) +
                          " is too large to read under max_memory: raise the limit, or erase it");
    }
    offset += row.size();
    Element::Owner element = Element::make(Name(name), row);
    box->exchange(nullptr, element.get(), box->size());
    box->bytes += box->bytes_of(element.release());
  });
  return valid && box->size() > 0 ? std::move(box) : nullptr;
}

void visit_live_rows(const Disk& disk, int64_t now, const Disk::RowVisitor& visit) {
  absl::flat_hash_set<std::string> expired_boxes;
  // All heads come before the first element.
  disk.scan_instant([&](std::string_view key, std::string_view row) {
    if (key.starts_with(element_tag)) {
      const std::string_view id = key.substr(element_tag.size(), id_size);
      if (expired_boxes.empty() || !expired_boxes.contains(std::string(id))) visit(key, row);
      return;
    }
    const Head head = head_of(key, row);
    if (head.value.deadline == no_deadline || head.value.deadline > now) {
      visit(key, row);
    } else if (!head.box_id.empty()) {
      expired_boxes.emplace(head.box_id);
    }
  });
}

void fail_as_corrupt(const std::string& problem, std::string_view key) {
  throw Corruption("the store has " + problem + " " + shown(key));
}

}  // namespace tenure::embedded
