// What cannot be read is not known to be garbage, and is left for check() to name.
//
// Each page is read once without guards, to find suspects. Only those are looked at again and
// removed in a transaction, so the scan does not compete with writers for what is alive.

#include "upkeep/gc.h"

#include "graph/transaction.h"
#include "layout/names.h"
#include "upkeep/reclaim.h"
#include "upkeep/stored_key.h"

#include <exception>

namespace tenure::engine {
namespace {

// Lists of about this many entries are looked at with their page, and longer ones each by itself.
constexpr int short_list = 32;

// A live container's referrers and a live tree's members are both lists of entries.
bool is_hash(const StoredKey& list) { return list.kind == key_kind::referrers; }

Op scan_op(const StoredKey& list) { return is_hash(list) ? Op::hscan : Op::sscan; }

std::vector<std::string> entries_on(const StoredKey& list, const Reply& page) {
  const std::span<const Reply> texts = page.items()[1].items();
  std::vector<std::string> entries;
  for (size_t i = 0; i < texts.size(); i += is_hash(list) ? 2 : 1) {
    entries.emplace_back(texts[i].text());
  }
  return entries;
}

// The entries of a live container's referrers, or of a live tree's members, that lead nowhere.
std::vector<std::string_view> stale_entries(Reader& reader, const StoredKey& key,
                                            std::span<const std::string> entries) {
  std::vector<std::string_view> ids;
  for (const std::string& entry : entries) {
    reader.want(entry);
    if (is_anonymous(entry)) ids.push_back(entry);
  }
  reader.load_nodes(ids);
  const Record& record = reader.record(key.name);
  const std::string_view own_id = record.is(Head::Kind::root) ? record.head.id : record.name;
  std::vector<std::string_view> stale;
  for (const std::string& entry : entries) {
    const Record& other = reader.record(entry);
    const bool is_live = is_anonymous(entry)
                             ? reader.node(entry) != nullptr
                             : other.is(Head::Kind::alias) && other.head.id == own_id;
    if (!is_live) stale.push_back(entry);
  }
  return stale;
}

class Collector {
 public:
  explicit Collector(const Space& space) : space_(space) {}

  size_t removed() const { return removed_; }
  bool left_for_reclaimer() const { return left_for_reclaimer_; }

  void collect_page(std::span<const std::string> keys) {
    if (survives_damage([&] { collect(keys); }) || keys.size() == 1) return;
    // Halving the page leaves out only the keys that the damage reaches.
    collect_page(keys.first(keys.size() / 2));
    collect_page(keys.subspan(keys.size() / 2));
  }

 private:
  void collect(std::span<const std::string> keys) {
    std::vector<std::string> suspects;
    std::vector<std::string> lists;
    find_suspects(keys, suspects, lists);
    if (!suspects.empty()) remove(suspects);
    for (const std::string& key : lists) survives_damage([&] { prune(*StoredKey::parse(key)); });
  }

  void find_suspects(std::span<const std::string> keys, std::vector<std::string>& suspects,
                     std::vector<std::string>& lists) {
    Reader reader(space_, "", Reader::Guards::off);
    const std::vector<StoredKey> page = load_page(reader, keys);
    std::vector<std::pair<StoredKey, const Reply*>> first_pages;
    for (const StoredKey& key : page) {
      survives_damage([&] {
        if (is_garbage(reader, key) || orphan_at(reader, key) != nullptr) {
          suspects.push_back(cat(key.kind, key.name));
        } else if (is_hash(key)
                       ? !is_in_draft(reader, key.name)
                       : key.kind == key_kind::members && reader.node(key.name) != nullptr) {
          first_pages.emplace_back(
              key, &reader.want_reply(scan_op(key), full_key(key), "0", "COUNT", short_list));
        }
      });
    }
    reader.fetch();
    std::vector<std::string_view> ids;
    for (const auto& [key, first] : first_pages) {
      for (const Reply& text : first->items()[1].items()) {
        if (is_id(text.text())) ids.push_back(text.text());
      }
    }
    reader.load_nodes(ids);
    for (const auto& [key, first] : first_pages) {
      if (!is_short_and_sound(reader, key, *first)) lists.push_back(cat(key.kind, key.name));
    }
  }

  static bool is_short_and_sound(Reader& reader, const StoredKey& list, const Reply& first_page) {
    bool is_sound = false;
    if (first_page.items()[0].text() != "0") return false;
    survives_damage(
        [&] { is_sound = stale_entries(reader, list, entries_on(list, first_page)).empty(); });
    return is_sound;
  }

  // The member of a live tree whose owner is missing, if this is its record.
  static Node* orphan_at(Reader& reader, const StoredKey& key) {
    if (key.kind != key_kind::record) return nullptr;
    Node* node = reader.node(key.name);
    if (node == nullptr || node->was_root()) return nullptr;
    reader.rely_on(*node->record, Record::Part::owner);
    return reader.node(node->was.owner) == nullptr ? node : nullptr;
  }

  void remove(std::span<const std::string> suspects) {
    transact(space_, "", [&](Transaction& txn) {
      const std::vector<StoredKey> page = load_page(txn, suspects);
      std::vector<const Reply*> due_times;
      due_times.reserve(page.size());
      for (const StoredKey& key : page) {
        const Record& record = txn.want(key.name);
        const std::string_view tree = record.is(Head::Kind::member) ? record.head.id : key.name;
        due_times.push_back(&txn.want_reply(Op::zscore, txn.keys().due(), tree));
      }
      txn.fetch();
      const int64_t now = space_.store().now().time_since_epoch().count();
      for (size_t i = 0; i < page.size(); ++i) {
        const StoredKey& key = page[i];
        if (is_garbage(txn, key)) {
          // A tree that died during the scan is the reclaimer's. The scan has passed some of its
          // keys, and would remove those that lead to them.
          if (const auto due = to_integer(due_times[i]->text()); due && *due <= now) {
            left_for_reclaimer_ = true;
            continue;
          }
          txn.count_reply(txn.write(Op::unlink, full_key(key)), removed_);
        } else if (Node* orphan = orphan_at(txn, key)) {
          txn.disown(*orphan, removed_);
        }
      }
      txn.mark_as_freeing_memory();
    });
  }

  // Removes the stale entries of one key, a page at a time.
  void prune(const StoredKey& key) {
    constexpr int entries_per_page = 500;
    std::string cursor = "0";
    do {
      Batch scan;
      scan.add(scan_op(key), full_key(key), cursor, "COUNT", entries_per_page);
      Replies page;
      space_.read(scan, page, key.name);
      cursor = page[0].items()[0].text();
      survives_damage([&] { remove_stale(key, entries_on(key, page[0])); });
    } while (cursor != "0");
  }

  void remove_stale(const StoredKey& key, std::span<const std::string> entries) {
    Reader reader(space_, key.name, Reader::Guards::off);
    const std::vector<std::string_view> found = stale_entries(reader, key, entries);
    if (found.empty()) return;
    const std::vector<std::string> suspects(found.begin(), found.end());
    transact(space_, key.name, [&](Transaction& txn) {
      const std::vector<std::string_view> stale = stale_entries(txn, key, suspects);
      if (stale.empty() || is_garbage(txn, key) || is_in_draft(txn, key.name)) return;
      const Op remove = is_hash(key) ? Op::hdel : Op::srem;
      txn.count_reply(txn.write(remove, full_key(key), stale), removed_);
      txn.mark_as_freeing_memory();
    });
  }

  std::string full_key(const StoredKey& key) const {
    return cat(space_.keys().prefix(), key.kind, key.name);
  }

  const Space& space_;
  size_t removed_ = 0;
  bool left_for_reclaimer_ = false;
};

}  // namespace

size_t collect_garbage(const Spaces& spaces, const std::stop_token& stop) {
  size_t removed = 0;
  std::exception_ptr damage;
  const auto reclaim_due = [&](const Space& space) {
    try {
      if (!stop.stop_requested()) removed += reclaim_all_due(space);
    } catch (const Corruption&) {
      damage = std::current_exception();
    }
  };
  std::vector<Collector> collectors;
  for (const auto& space : spaces) {
    reclaim_due(*space);
    collectors.emplace_back(*space);
  }
  DomainScan scan(spaces, DomainScan::Of::keys);
  for (DomainScan::Page page; !stop.stop_requested() && scan.next(page);) {
    if (!page.keys.empty()) collectors[page.space].collect_page(page.keys);
  }
  for (size_t i = 0; i < spaces.size(); ++i) {
    removed += collectors[i].removed();
    if (collectors[i].left_for_reclaimer()) reclaim_due(*spaces[i]);
  }
  if (damage) std::rethrow_exception(damage);
  return removed;
}

}  // namespace tenure::engine
