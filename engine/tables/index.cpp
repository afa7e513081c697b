#include "index.h"

#include <algorithm>
#include <map>

namespace tenure::tables {
namespace {

constexpr uint64_t root = 0;
// Entries in a page. Leaves are small because each scattered label fetches or rewrites one.
constexpr size_t leaf_capacity = 64;
constexpr size_t branch_capacity = 64;

std::string page_key(uint64_t number) { return "page:" + std::to_string(number); }

struct Entry {
  std::string_view key;
  uint64_t oldest_row = 0;
  uint64_t child = 0;
};

struct Page {
  size_t capacity() const { return height == 0 ? leaf_capacity : branch_capacity; }
  // The bound above an entry's keys.
  std::string_view end_of(size_t entry) const {
    return entry + 1 < entries.size() ? entries[entry + 1].key : high;
  }

  uint8_t height = 0;
  std::string_view low = {};
  std::string_view high = past_all_keys;
  std::vector<Entry> entries = {};
  Value stored = {};  // Keeps the views valid.
};

Dict::Item pack(uint64_t number, const Page& page) {
  Packer out;
  out.number(page.height);
  out.text(page.low);
  out.text(page.high);
  out.number<uint16_t>(page.entries.size());
  for (const Entry& entry : page.entries) {
    out.text(entry.key);
    if (page.height == 0) continue;
    out.number(entry.oldest_row);
    out.number(entry.child);
  }
  return std::move(out).seal(page_key(number));
}

Page unpack(std::string_view key, Value part, std::optional<uint8_t> height) {
  Page page{.stored = std::move(part)};
  Unpacker in(key, page.stored);
  page.height = in.number<uint8_t>();
  in.require(page.height == height.value_or(page.height));
  page.low = in.text();
  page.high = in.text();
  page.entries.resize(in.number<uint16_t>());
  for (Entry& entry : page.entries) {
    entry.key = in.text();
    if (page.height == 0) {
      in.require(entry.key.size() > sizeof(uint64_t));
      entry.oldest_row = row_of(entry.key);
    } else {
      entry.oldest_row = in.number<uint64_t>();
      entry.child = in.number<uint64_t>();
    }
  }
  in.require(page.height == 0 || (!page.entries.empty() && page.entries[0].key == page.low));
  // Children that overlap would multiply a search at each level.
  for (size_t i = 0; page.height > 0 && i < page.entries.size(); ++i) {
    in.require(page.entries[i].key < page.end_of(i));
  }
  in.finish();
  return page;
}

// Walks down from the root with one fetch for each level. visit(number, page, work, below) gets the
// work for a page, and puts that for its children into `below`.
template <class Work, class Visit>
void descend(Version& version, Work all, const Visit& visit) {
  std::map<uint64_t, Work> level;
  level.emplace(root, std::move(all));
  std::optional<uint8_t> height;
  while (!level.empty()) {
    std::vector<std::string> keys;
    keys.reserve(level.size());
    for (const auto& [number, work] : level) keys.push_back(page_key(number));
    std::vector<Value> parts = version.fetch(keys);
    std::map<uint64_t, Work> below;
    size_t i = 0;
    for (const auto& [number, work] : level) {
      Page page = unpack(keys[i], std::move(parts[i]), height);
      height = page.height;
      visit(number, page, work, below);
      ++i;
    }
    --*height;
    level = std::move(below);
  }
}

class Search {
 public:
  Search(Version& version, const std::vector<KeyRange>& ranges) : rows_(version.header().rows) {
    for (size_t i = 0; i < ranges.size(); ++i) missed_.push_back({i, ranges[i]});
    while (!missed_.empty()) {
      const uint64_t rows_before = version.latest_rows();
      descend(version, std::exchange(missed_, {}),
              [&](uint64_t /*number*/, const Page& page, const Probes& probes, auto& below) {
                for (const Probe& probe : probes) look(page, probe, below);
              });
      // Only an append splits pages.
      if (!missed_.empty() && version.latest_rows() == rows_before) throw_damaged(page_key(root));
    }
  }

  std::vector<uint64_t> rows() && {
    std::ranges::sort(found_);
    std::vector<uint64_t> rows;
    rows.reserve(found_.size());
    for (const auto& [range, key] : found_) rows.push_back(row_of(key));
    return rows;
  }

 private:
  // What is left to look for of the range with this number.
  struct Probe {
    size_t number;
    KeyRange keys;
  };
  using Probes = std::vector<Probe>;

  static void add_overlap(Probes& probes, const Probe& probe, std::string_view low,
                          std::string_view high) {
    low = std::max<std::string_view>(low, probe.keys.low);
    high = std::min<std::string_view>(high, probe.keys.high);
    if (low < high) probes.push_back({probe.number, {std::string(low), std::string(high)}});
  }

  void look(const Page& page, const Probe& probe, std::map<uint64_t, Probes>& below) {
    add_overlap(missed_, probe, {}, page.low);
    add_overlap(missed_, probe, page.high, past_all_keys);
    const std::vector<Entry>& entries = page.entries;
    const std::string_view low = probe.keys.low;
    size_t i = std::ranges::lower_bound(entries, low, {}, &Entry::key) - entries.begin();
    if (page.height > 0 && i > 0 && page.end_of(i - 1) > low) --i;
    for (; i < entries.size() && entries[i].key < probe.keys.high; ++i) {
      if (entries[i].oldest_row >= rows_) continue;
      if (page.height == 0) {
        found_.emplace_back(probe.number, entries[i].key);
      } else {
        add_overlap(below[entries[i].child], probe, entries[i].key, page.end_of(i));
      }
    }
  }

  uint64_t rows_;
  Probes missed_;
  std::vector<std::pair<size_t, std::string>> found_;
};

class Insertion {
 public:
  using Keys = std::span<const std::string>;

  Insertion(uint64_t& pages, Parts& parts) : page_count_(pages), parts_(parts) {}

  // `keys` are sorted.
  void run(Version* version, Keys keys) {
    if (version == nullptr) {
      page_count_ = 1;
    } else {
      descend(*version, keys, [&](uint64_t number, Page& page, Keys share, auto& below) {
        for (size_t i = 0; page.height > 0 && i < page.entries.size(); ++i) {
          const Keys taken = take_below(share, page.end_of(i));
          if (taken.empty()) continue;
          if (!below.emplace(page.entries[i].child, taken).second) throw_damaged(page_key(number));
        }
        if (!pages_.emplace(number, std::move(page)).second) throw_damaged(page_key(number));
      });
    }
    Page& top = pages_[root];
    if (!insert(top, keys) && version != nullptr) return;
    while (top.entries.size() > top.capacity()) {
      top.entries = write_pieces(page_count_++, top);
      ++top.height;
    }
    parts_.push_back(pack(root, top));
  }

 private:
  static Keys take_below(Keys& keys, std::string_view end) {
    if (keys.empty() || keys.front() >= end) return {};
    const Keys taken = keys.first(std::lower_bound(keys.begin(), keys.end(), end) - keys.begin());
    keys = keys.subspan(taken.size());
    return taken;
  }

  // Writes the pages below that change. Returns whether this one did, which may be overfull now.
  bool insert(Page& page, Keys keys) {
    std::vector<Entry>& entries = page.entries;
    const size_t before = entries.size();
    if (page.height == 0) {
      for (const std::string& key : keys) entries.push_back({key, row_of(key)});
      if (before > 0) std::ranges::sort(entries, {}, &Entry::key);
      return true;
    }
    std::vector<Entry> children;
    children.reserve(before);
    for (size_t i = 0; i < before; ++i) {
      const Keys share = take_below(keys, page.end_of(i));
      const uint64_t child = entries[i].child;
      if (!share.empty() && insert(pages_.at(child), share)) {
        for (const Entry& piece : write_pieces(child, pages_.at(child))) children.push_back(piece);
      } else {
        children.push_back(entries[i]);
      }
    }
    entries = std::move(children);
    return entries.size() != before;
  }

  // Writes a page, if overfull as even pieces with room to grow. Returns their parent's entries.
  std::vector<Entry> write_pieces(uint64_t number, const Page& page) {
    const std::vector<Entry>& all = page.entries;
    const uint64_t oldest = std::ranges::min(all, {}, &Entry::oldest_row).oldest_row;
    const size_t fill = page.capacity() * 3 / 4;
    const size_t count = all.size() <= page.capacity() ? 1 : (all.size() + fill - 1) / fill;
    std::vector<Entry> pieces;
    for (size_t i = 0; i < count; ++i) {
      const size_t first = all.size() * i / count;
      const size_t end = all.size() * (i + 1) / count;
      const Page piece{page.height, i == 0 ? page.low : all[first].key, page.end_of(end - 1),
                       std::vector(all.begin() + first, all.begin() + end)};
      const uint64_t row = std::ranges::min(piece.entries, {}, &Entry::oldest_row).oldest_row;
      pieces.push_back({piece.low, row, row == oldest ? number : page_count_++});
      parts_.push_back(pack(pieces.back().child, piece));
    }
    return pieces;
  }

  uint64_t& page_count_;
  Parts& parts_;
  std::map<uint64_t, Page> pages_;
};

}  // namespace

std::vector<uint64_t> find_rows(Version& version, const std::vector<KeyRange>& ranges) {
  return Search(version, ranges).rows();
}

void insert_keys(Version* version, std::vector<std::string> keys, uint64_t& pages, Parts& parts) {
  std::ranges::sort(keys);
  Insertion(pages, parts).run(version, keys);
}

}  // namespace tenure::tables
