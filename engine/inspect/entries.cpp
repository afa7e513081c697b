// A list is described a page at a time. A dict's or a set's slots are gathered first, to sort them.

#include "inspect/entries.h"

#include "graph/snapshot.h"
#include "handles/scan.h"
#include "inspect/descriptions.h"
#include "inspect/homes.h"
#include "layout/elements.h"
#include "layout/slot.h"

#include <algorithm>

namespace tenure::engine {
namespace {

// A dict or set up to this size is read whole whatever the limit, so that its first keys are shown.
constexpr size_t always_sorted = 1000;

// What is kept of a slot until its turn.
struct Slot {
  Value key;
  Type type = Type::gone;
  std::optional<uint64_t> size = std::nullopt;
  std::optional<Value> value = std::nullopt;  // As in a Description, or the id that it points to.

  bool points_to_container() const { return type == Type::gone && value; }
};

class EntryListing {
 public:
  EntryListing(const Space& space, const Description& container, const InspectOptions& options,
               const Inspector::Visit& visit)
      : space_(space), container_(container), options_(options), visit_(visit) {}

  void run(size_t limit) {
    const bool is_list = container_.type == Type::list;
    const size_t wanted = is_list ? limit : std::max(limit, always_sorted + 1);
    for (bool more = true; more && read_ < wanted;) {
      try {
        more = read_page(std::min<size_t>(page_size, wanted - read_));
      } catch (const Corruption&) {
        if (container_now()) throw;
        return;
      }
      if (is_list && !visit_slots()) return;
    }
    std::ranges::sort(slots_, {}, &Slot::key);
    if (slots_.size() > limit) slots_.erase(slots_.begin() + std::ptrdiff_t(limit), slots_.end());
    visit_slots();
  }

 private:
  const std::string& name() const { return container_.canonical_name; }

  // None once it has gone, or its name holds another.
  std::optional<Description> container_now() const {
    const std::string_view own_name = name();
    std::optional<Description> now =
        describe_objects(space_, {&own_name, 1}, {.known_owner = container_.owner}).front();
    if (now && (now->type != container_.type || now->created_at != container_.created_at)) {
      now.reset();
    }
    return now;
  }

  // Returns whether more follow.
  bool read_page(size_t count) {
    const std::string key = space_.keys().elements(name());
    Batch batch;
    Replies replies;
    if (container_.type == Type::list) {
      batch.add(Op::lrange, key, read_, read_ + count - 1);
      space_.read(batch, replies, name());
      for (const Reply& text : replies[0].items()) add_slot(read_, text.text());
      return replies[0].items().size() == count;
    }
    batch.add(container_.type == Type::dict ? Op::hscan : Op::sscan, key, cursor_, "COUNT", count);
    space_.read(batch, replies, name());
    const std::span<const Reply> texts = replies[0].items()[1].items();
    const size_t width = texts_per_element(container_.type);
    for (size_t i = 0; i + width <= texts.size(); i += width) {
      if (!seen_.is_new(SeenOnce::digest(texts[i].text()))) continue;
      add_slot(decode_stored(space_, name(), texts[i].text()), texts[i + width - 1].text());
    }
    cursor_ = replies[0].items()[0].text();
    return cursor_ != "0";
  }

  void add_slot(Value key, std::string_view text) {
    ++read_;
    Description held;
    if (!is_reference(text)) {
      describe_scalar(space_, name(), text, held);
    } else if (const std::string_view id = target_of(text); !id.empty()) {
      held.value = id;
    }
    slots_.push_back({std::move(key), held.type, held.size, std::move(held.value)});
  }

  // Uses up the slots. Returns whether the container is still there.
  bool visit_slots() {
    for (std::span<const Slot> rest = slots_; !rest.empty();) {
      const size_t count = std::min(rest.size(), descriptions_per_page);
      if (!visit_page(rest.first(count))) return false;
      rest = rest.subspan(count);
    }
    slots_.clear();
    return true;
  }

  bool visit_page(std::span<const Slot> slots) const {
    std::vector<std::string_view> ids;
    for (const Slot& slot : slots) {
      if (slot.points_to_container()) ids.push_back(slot.value->as<std::string>());
    }
    std::vector<std::optional<Description>> children =
        describe_objects(space_, ids, {options_.most_referrers, name()});
    // Afterwards, or the children of a tree that has just expired would pass for gone elements.
    const std::optional<Description> now = container_now();
    if (!now) return false;

    auto child = children.begin();
    for (const Slot& slot : slots) {
      Description entry{.policy = now->policy, .remaining_ttl = now->remaining_ttl};
      if (!slot.points_to_container()) {
        entry.type = slot.type;
        entry.size = slot.size;
        entry.value = slot.value;
      } else if (std::optional<Description>& found = *child++) {
        entry = as_entry(std::move(*found), slot.key);
      }
      entry.key = slot.key;
      visit_(entry);
    }
    return true;
  }

  Description as_entry(Description child, const Value& key) const {
    child.is_reference = child.owner != name();
    if (const auto step = step_to(container_.type, key); step && !child.is_reference) {
      child.home = container_.home;
      child.home.steps.push_back(*step);
    }
    return child;
  }

  const Space& space_;
  const Description& container_;
  const InspectOptions& options_;
  const Inspector::Visit& visit_;
  std::vector<Slot> slots_;
  size_t read_ = 0;
  std::string cursor_ = "0";
  SeenOnce seen_;
};

}  // namespace

void describe_entries(const Space& space, const Description& container, size_t limit,
                      const InspectOptions& options, const Inspector::Visit& visit) {
  if (!container.is_container()) {
    throw TypeError(cat("a value of type ", type_name(container.type), " has no entries"));
  }
  if (limit > 0) EntryListing(space, container, options, visit).run(limit);
}

}  // namespace tenure::engine
