// Namespace's methods that scan the store.

#include "names/listing.h"

#include "handles/scan.h"
#include "names/lookup.h"

#include <tenure/namespace.h>

#include <algorithm>

namespace tenure {
namespace engine {
namespace {

// Keys that the store looks at for one page. Most belong to other namespaces or kinds.
constexpr size_t keys_per_page = 1000;

// Pages through the names that have a record, stale aliases too, each once.
class NameScan {
 public:
  explicit NameScan(const Space& space) : keys_(space, cat(key_kind::record, "[^~]*")) {}

  bool next(std::vector<std::string>& names) {
    const bool has_page = keys_.next(names);
    for (std::string& name : names) name.erase(0, key_kind::record.size());
    std::erase_if(names,
                  [&](const std::string& name) { return !seen_.is_new(SeenOnce::digest(name)); });
    return has_page;
  }

 private:
  KeyScan keys_;
  SeenOnce seen_;
};

}  // namespace

bool KeyScan::next(std::vector<std::string>& keys) {
  keys.clear();
  if (done_) return false;
  ScanPage page = space_->store().scan(cursor_, pattern_, keys_per_page);
  cursor_ = std::move(page.cursor);
  done_ = cursor_.empty();
  keys = std::move(page.keys);
  for (std::string& key : keys) key.erase(0, space_->keys().prefix().size());
  return true;
}

bool erase_all_names(const Space& space, std::string_view mark) {
  bool is_marked = true;
  const auto erase = [&](std::span<const std::string> names) {
    transact(space, names.front(), [&](Transaction& txn) {
      is_marked =
          mark.empty() || txn.fact(Op::hget, txn.keys().settings(), field::policy).text() == mark;
      if (!is_marked) return;
      txn.load_named(std::vector<std::string_view>(names.begin(), names.end()));
      for (const std::string& name : names) txn.erase_name(name);
      txn.allow_erasing_referenced();
      txn.mark_as_freeing_memory();
    });
  };
  // What cannot be read only loses its record, and GC or the namespace's deletion does the rest.
  const auto erase_despite_damage = [&](std::span<const std::string> names) {
    if (survives_damage([&] { erase(names); })) return;
    for (const std::string& name : names) {
      if (survives_damage([&] { erase({&name, 1}); }) || !is_marked) continue;
      space.store().erase(space.keys().record(name));
    }
  };
  // Few enough that a group seldom meets a writer.
  constexpr size_t names_per_batch = 64;
  NameScan scan(space);
  for (std::vector<std::string> names; scan.next(names);) {
    for (size_t start = 0; start < names.size(); start += names_per_batch) {
      erase_despite_damage(
          std::span(names).subspan(start, std::min(names_per_batch, names.size() - start)));
      if (!is_marked) return false;
    }
  }
  return true;
}

}  // namespace engine

size_t Namespace::size() const {
  size_t size = 0;
  engine::NameScan scan(*space_);
  for (std::vector<std::string> names; scan.next(names); size += names.size()) {
    engine::keep_present(*space_, names);
  }
  return size;
}

std::vector<std::string> Namespace::names() const {
  std::vector<std::string> all;
  engine::NameScan scan(*space_);
  for (std::vector<std::string> names; scan.next(names);) {
    engine::keep_present(*space_, names);
    std::ranges::move(names, std::back_inserter(all));
  }
  std::ranges::sort(all);
  return all;
}

void Namespace::clear() const { engine::erase_all_names(*space_); }

PageIterator<Namespace::Entry> Namespace::begin() const {
  return PageIterator<Entry>(
      [space = space_, scan = engine::NameScan(*space_)](std::vector<Entry>& page) mutable {
        std::vector<std::string> names;
        const bool has_page = scan.next(names);
        std::vector<std::optional<Value>> values = engine::look_up(space, names);
        for (size_t i = 0; i < names.size(); ++i) {
          if (values[i]) page.emplace_back(std::move(names[i]), std::move(*values[i]));
        }
        return has_page;
      });
}

}  // namespace tenure
