#include "outline.h"

#include <algorithm>
#include <map>
#include <utility>

namespace tenure::cli {
namespace {

class Outliner {
 public:
  Outliner(const Inspector& inspector, const OutlineLimits& limits, LimitsMet& met)
      : inspector_(inspector), limits_(limits), met_(met), entries_left_(limits.entries) {}

  // Gives `branch` as many of its `size` entries as the limits allow, through read(count, visit).
  template <class Read>
  void fill(Branch& branch, uint64_t size, size_t depth, const Read& read) {
    const size_t count = allow(size, depth);
    branch.left_out = size - count;
    if (count == 0) return;
    std::map<std::string, Value> first_keys;
    read(count, [&](const Description& description) {
      Branch& entry = branch.entries.emplace_back(Branch{description});
      if (!description.is_container() || description.is_reference) return;
      const auto [first, is_new] = first_keys.emplace(description.canonical_name, description.key);
      if (is_new) {
        next_.emplace_back(&branch, branch.entries.size() - 1);
      } else {
        entry.same_as = first->second;
      }
    });
  }

  void open(Branch& branch, size_t depth) {
    fill(branch, *branch.description.size, depth, [&](size_t count, const Inspector::Visit& visit) {
      inspector_.describe_entries(branch.description, count, visit);
    });
  }

  // Opens what the top holds, what that holds, and so on.
  void descend() {
    for (size_t depth = 1; !next_.empty(); ++depth) {
      for (const auto& [owner, index] : std::exchange(next_, {}))
        open(owner->entries[index], depth);
    }
  }

 private:
  size_t allow(uint64_t size, size_t depth) {
    if (size > 0 && depth >= std::min<size_t>(limits_.depth, Value::max_depth)) {
      (depth == Value::max_depth ? met_.nesting : met_.depth) = true;
      return 0;
    }
    const size_t wanted = std::min<uint64_t>(size, limits_.width);
    const size_t count = std::min(wanted, entries_left_);
    met_.width = met_.width || wanted < size;
    met_.entries = met_.entries || count < wanted;
    entries_left_ -= count;
    return count;
  }

  const Inspector& inspector_;
  const OutlineLimits& limits_;
  LimitsMet& met_;
  size_t entries_left_;
  // The containers to open at the next level, each as its owner and its place among the entries.
  std::vector<std::pair<Branch*, size_t>> next_;
};

}  // namespace

Branch outline_object(const Inspector& inspector, Description top, const OutlineLimits& limits,
                      LimitsMet& met) {
  Branch branch{std::move(top)};
  Outliner outliner(inspector, limits, met);
  if (branch.description.is_container()) outliner.open(branch, 0);
  outliner.descend();
  return branch;
}

Branch outline_names(const Inspector& inspector, std::span<const std::string> names,
                     const OutlineLimits& limits, LimitsMet& met) {
  Branch branch{};
  Outliner outliner(inspector, limits, met);
  outliner.fill(branch, names.size(), 0, [&](size_t count, const Inspector::Visit& visit) {
    inspector.describe_each(names.first(count), visit);
  });
  outliner.descend();
  return branch;
}

}  // namespace tenure::cli
