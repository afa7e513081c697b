// Namespace's methods that scan the store.

#include "names/listing.h"

#include "handles/scan.h"
#include "names/domain_scan.h"
#include "names/lookup.h"

#include <tenure/namespace.h>

#include <algorithm>

namespace tenure {
namespace engine {
namespace {

// Pages through the names that have a record, stale aliases too, each once.
class NameScan {
 public:
  explicit NameScan(const Space& space) : space_(&space), pattern_(space.keys().record("[^~]*")) {}

  // Replaces `names` by the next page. Returns false, and no names, at the end.
  bool next(std::vector<std::string>& names) {
    names.clear();
    if (done_) return false;
    ScanPage page = space_->store().scan(cursor_, pattern_, keys_per_page);
    cursor_ = std::move(page.cursor);
    done_ = cursor_.empty();
    names = std::move(page.keys);
    for (std::string& name : names) {
      name.erase(0, space_->keys().prefix().size() + key_kind::record.size());
    }
    std::erase_if(names,
                  [&](const std::string& name) { return !seen_.is_new(SeenOnce::digest(name)); });
    return true;
  }

 private:
  const Space* space_;
  std::string pattern_;
  std::string cursor_;
  bool done_ = false;
  SeenOnce seen_;
};

}  // namespace

bool erase_names(const Space& space, std::span<const std::string> names, std::string_view mark) {
  bool is_marked = true;
  const auto erase = [&](std::span<const std::string> group) {
    transact(space, group.front(), [&](Transaction& txn) {
      is_marked =
          mark.empty() || txn.fact(Op::hget, txn.keys().settings(), field::policy).text() == mark;
      if (!is_marked) return;
      txn.load_named(std::vector<std::string_view>(group.begin(), group.end()));
      for (const std::string& name : group) txn.erase_name(name);
      txn.allow_erasing_referenced();
      txn.mark_as_freeing_memory();
    });
  };
  // What cannot be read only loses its record, and GC or the namespace's deletion does the rest.
  const auto erase_despite_damage = [&](std::span<const std::string> group) {
    if (survives_damage([&] { erase(group); })) return;
    for (const std::string& name : group) {
      if (survives_damage([&] { erase({&name, 1}); }) || !is_marked) continue;
      space.store().erase(space.keys().record(name));
    }
  };
  // Few enough that a group seldom meets a writer.
  constexpr size_t names_per_batch = 64;
  for (size_t start = 0; is_marked && start < names.size(); start += names_per_batch) {
    erase_despite_damage(names.subspan(start, std::min(names_per_batch, names.size() - start)));
  }
  return is_marked;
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

void Namespace::clear() const {
  engine::NameScan scan(*space_);
  for (std::vector<std::string> names; scan.next(names);) engine::erase_names(*space_, names);
}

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
