#include "embedded/rows.h"

#include <absl/strings/escaping.h>

#include <cmath>

#include "embedded/packed.h"
#include "embedded/word.h"

namespace tenure::embedded {
namespace {

constexpr std::string_view head_tag = "h";
constexpr std::string_view element_tag = "l";
constexpr unsigned timed_flag = 0x10;
constexpr unsigned boxed_flag = 0x20;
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

void describe_head(const Slot& slot, Record& record) {
  if (!slot.exists()) {
    if (slot.stored != nullptr) record.erase({head_tag, slot.key.text});
    return;
  }
  const Value& value = slot.value;
  const bool timed = value.deadline != no_deadline;
  const bool boxed = value.box != nullptr;
  const auto flags = static_cast<char>(static_cast<unsigned>(value.type) |
                                       (timed ? timed_flag : 0) | (boxed ? boxed_flag : 0));
  record.put({head_tag, slot.key.text}, {{&flags, 1},
                                         timed ? Word(value.deadline).text() : std::string_view(),
                                         boxed ? IdBytes(value.box->id).text() : value.bytes});
}

void erase_element(const Box& box, const Element& element, Record& record) {
  record.erase({element_tag, IdBytes(box.id).text(), element.name()});
}

void erase_elements(const Box& box, Record& record) {
  if (box.size() + box.erasures <= most_erased_singly) {
    box.for_each([&](const Element& element) { erase_element(box, element, record); });
    return;
  }
  const auto start_of = [](BoxId id) {
    return std::string(element_tag).append(IdBytes(id).text());
  };
  record.erase_range(start_of(box.id), start_of({box.id.opening, box.id.serial + 1}));
}

bool is_score(std::string_view bytes) {
  return bytes.size() == Word::size && !std::isnan(Word::read<double>(bytes));
}

bool is_small_value(Type type, std::string_view bytes) {
  if (bytes.size() > small_limit(type)) return false;
  if (type == Type::string) return true;
  size_t items = 0;
  for (packed::Reader reader(bytes); !reader.done(); ++items) {
    if (!reader.has_whole_item()) return false;
    const std::string_view item = reader.next();
    if (type == Type::sorted_set && items % 2 == 1 && !is_score(item)) return false;
  }
  return items > 0 && (type == Type::list || type == Type::set || items % 2 == 0);
}

class Loader {
 public:
  explicit Loader(Keyspace& keyspace) : keyspace_(keyspace), now_(keyspace.now()) {}

  // Rows come in order, so all heads are here before the first element.
  void add(std::string_view key, std::string_view row) {
    const bool valid = key.starts_with(head_tag)
                           ? add_head(key.substr(1), row)
                           : key.starts_with(element_tag) && add_element(key.substr(1), row);
    if (!valid) fail("a malformed row", key);
  }

  void finish() const {
    for (const auto& [id, owner] : owners_) {
      if (owner->value().box->size() == 0) fail("no elements for the key", owner->name());
    }
  }

 private:
  [[noreturn]] static void fail(const std::string& problem, std::string_view key) {
    constexpr size_t longest_shown = 200;
    throw Corruption("the store has " + problem + " '" +
                     absl::CHexEscape(std::string(key.substr(0, longest_shown))) + "'");
  }

  bool add_head(std::string_view key, std::string_view row) {
    if (row.empty()) return false;
    const unsigned flags = static_cast<uint8_t>(row[0]);
    row.remove_prefix(1);
    Value value{.type = static_cast<Type>(flags & ~(timed_flag | boxed_flag))};
    if (value.type < Type::string || value.type > Type::sorted_set) return false;
    if ((flags & timed_flag) != 0) {
      if (row.size() < Word::size) return false;
      value.deadline = Word::read<int64_t>(row);
      row.remove_prefix(Word::size);
    }
    const Name name(key);
    Shard& shard = keyspace_.shard(Keyspace::shard_of(name));
    if ((flags & boxed_flag) == 0) {
      if (!is_small_value(value.type, row)) return false;
      value.bytes = row;
      shard.put(name, nullptr, value, now_);
      return true;
    }
    if (row.size() != id_size) return false;
    const BoxId id{Word::read<uint64_t>(row), Word::read<uint64_t>(row.substr(Word::size))};
    value.box = Box::make(value.type, id).release();
    shard.put(name, nullptr, value, now_);
    return owners_.emplace(std::string(row), shard.entries.find(name)).second;
  }

  bool add_element(std::string_view key, std::string_view row) {
    if (key.size() < id_size) return false;
    if (key.substr(0, id_size) != current_id_) {
      current_id_ = key.substr(0, id_size);
      const auto owner = owners_.find(current_id_);
      if (owner == owners_.end()) return false;
      current_ = owner->second->value();
    }
    const std::string_view name = key.substr(id_size);
    if (!is_element(name, row)) return false;
    current_.box->exchange(nullptr, Element::make(Name(name), row).release(), current_.box->size());
    return true;
  }

  bool is_element(std::string_view name, std::string_view row) {
    if (current_.type == Type::sorted_set) return is_score(row);
    if (current_.type == Type::list) return name.size() == Word::size;
    if (current_.type != Type::string) return true;
    const uint64_t offset = current_.box->size() == 0 ? 0 : string_end_;
    string_end_ = offset + row.size();
    return name == Word(offset).text();
  }

  Keyspace& keyspace_;
  int64_t now_;
  absl::flat_hash_map<std::string, const Entry*> owners_;  // By box id.
  // The box whose elements are arriving.
  std::string current_id_;
  Value current_;
  uint64_t string_end_ = 0;
};

}  // namespace

void renew_worn_boxes(Transaction& transaction) {
  if (transaction.changes().empty()) return;
  for (Slot* slot : transaction.slots()) {
    const Box* box = slot->value.box;
    if (box == nullptr || box->erasures < erasures_when_worn || box->size() > most_renewed)
      continue;
    transaction.assign_box(*slot, slot->value.type);
    size_t index = 0;
    box->for_each([&](const Element& element) {
      const Name name(element.name(), element.table_hash());
      transaction.exchange(*slot, nullptr, Element::make(name, element.value()), index++);
    });
  }
}

void describe_changes(const Transaction& transaction, Record& record) {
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
    record.put({element_tag, IdBytes(box->id).text(), in->name()}, {in->value()});
  }
  for (const Slot* slot : transaction.slots()) {
    if (slot->dirty) describe_head(*slot, record);
  }
}

void load_rows(const Disk& disk, Keyspace& keyspace) {
  Loader loader(keyspace);
  disk.scan({}, {}, [&](std::string_view key, std::string_view row) { loader.add(key, row); });
  loader.finish();
}

}  // namespace tenure::embedded
