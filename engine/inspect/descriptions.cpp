// A first look tells what each name leads to, and so which commands give its size and its time
// left. A second round trip runs those and reads the records again. An object that is still as the
// first look had it is then described as of that one instant, and the others are tried again. No
// guard is involved, so a busy name does not hold up its page.

#include "inspect/descriptions.h"

#include "graph/snapshot.h"
#include "inspect/homes.h"
#include "layout/elements.h"
#include "layout/names.h"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace tenure::engine {
namespace {

constexpr size_t longest_value_kept = 256;
// Only a scalar's value tells its type. This bounds the memory for those of one round trip.
constexpr int64_t value_bytes_per_trip = int64_t{4} << 20;
// Each is lost only if the name changes its type between two round trips.
constexpr int most_tries = 50;
// Redis overflows on a larger COUNT.
constexpr size_t most_referrers_read = 100'000'000;

TimePoint time_of(std::string_view text) { return TimePoint(Millis(to_integer(text).value_or(0))); }

// One name on its way through a try.
struct Probe {
  size_t index;        // Among the names.
  const Node* before;  // At the first look.
  const Node* node = nullptr;
  const Reply* time_left = nullptr;
  const Reply* content = nullptr;  // A scalar's value, or a container's size.
  const Reply* referrer_page = nullptr;
  const Reply* referrer_count = nullptr;
  std::vector<std::string_view> referrers = {};
};

class Page {
 public:
  Page(const Space& space, std::span<const std::string_view> names, const DescribeOptions& options)
      : space_(space), names_(names), options_(options), found_(names.size()) {}

  std::vector<std::optional<Description>> describe() && {
    std::vector<size_t> all(names_.size());
    std::iota(all.begin(), all.end(), 0);
    settle(std::move(all));
    return std::move(found_);
  }

 private:
  void settle(std::vector<size_t> open) {
    for (int tries = 1; !open.empty(); ++tries) {
      if (tries > most_tries) {
        throw Unavailable(cat(space_.describe(names_[open[0]]), ": writers keep replacing it"));
      }
      try {
        open = try_once(open);
      } catch (const Corruption&) {
        // A container that has become another type fails its whole batch, just as damage does.
        if (open.size() == 1 && tries == most_tries) throw;
        if (open.size() == 1) continue;
        const auto middle = open.begin() + (std::ssize(open) / 2);
        settle({open.begin(), middle});
        return settle({middle, open.end()});
      }
    }
  }

  // Returns those that have to be tried again.
  std::vector<size_t> try_once(std::span<const size_t> open) {
    Reader first(space_, names_[open.front()], Reader::Guards::off);
    std::vector<std::string_view> names;
    std::vector<std::string_view> ids;
    std::vector<const Reply*> value_sizes;
    for (const size_t index : open) {
      (is_id(names_[index]) ? ids : names).push_back(names_[index]);
      value_sizes.push_back(
          &first.want_reply(Op::hstrlen, first.want(names_[index]).key, field::value));
    }
    first.load_named(names);
    first.load_nodes(ids);

    std::vector<size_t> changed;
    std::vector<Probe> probes;
    int64_t bytes = 0;
    for (size_t i = 0; i < open.size(); ++i) {
      const std::string_view name = names_[open[i]];
      if (const Node* node = is_id(name) ? first.node(name) : first.named(name)) {
        probes.push_back({open[i], node});
        bytes += value_sizes[i]->integer();
      }
      if (bytes < value_bytes_per_trip && i + 1 < open.size()) continue;
      if (!probes.empty()) look_again(std::exchange(probes, {}), changed);
      bytes = 0;
    }
    return changed;
  }

  void look_again(std::vector<Probe> probes, std::vector<size_t>& changed) {
    Reader reader(space_, names_[probes.front().index], Reader::Guards::off);
    for (Probe& probe : probes) ask(reader, probe);
    reader.fetch();
    for (Probe& probe : probes) {
      probe.node = reader.named(probe.before->was.name);
      if (is_as_before(probe)) continue;
      probe.node = nullptr;
      changed.push_back(probe.index);
    }
    std::erase_if(probes, [](const Probe& probe) { return probe.node == nullptr; });

    Homes homes(reader);
    std::vector<const Node*> homeless = choose_referrers(reader, probes);
    for (const Probe& probe : probes) {
      if (owner_of(*probe.node) != options_.known_owner) homeless.push_back(probe.node);
    }
    homes.load(std::move(homeless));
    for (const Probe& probe : probes) {
      Description& description = found_[probe.index].emplace(description_of(probe));
      description.home = homes.of(*probe.node);
      if (probe.referrer_page != nullptr) add_referrers(reader, homes, probe, description);
    }
  }

  void ask(Reader& reader, Probe& probe) const {
    const Node& node = *probe.before;
    const Record& record = reader.want(node.was.name);
    probe.time_left = &reader.want_reply(Op::pttl, reader.want(node.was.root->was.name).key);
    if (!node.is_container()) {
      probe.content = &reader.want_reply(Op::hget, record.key, field::value);
      return;
    }
    probe.content = &reader.want_reply(size_op(node.type), space_.keys().elements(record.name));
    if (options_.most_referrers == 0) return;
    const std::string key = space_.keys().referrers(record.name);
    // With room for the owner. Some versions of Redis count a hash's fields and its values.
    const size_t count = 2 * (std::min(options_.most_referrers, most_referrers_read) + 1);
    probe.referrer_page = &reader.want_reply(Op::hscan, key, "0", "COUNT", count);
    probe.referrer_count = &reader.want_reply(Op::hlen, key);
  }

  // A name may hold another object by now, if the same commands describe that.
  bool is_as_before(const Probe& probe) const {
    const auto shape = [](const Node& node) {
      return std::tuple(node.type, node.was.name, node.was.root->was.name);
    };
    return probe.node != nullptr && shape(*probe.node) == shape(*probe.before) &&
           (probe.node->was.name == names_[probe.index] || probe.node->id == probe.before->id);
  }

  static std::string_view owner_of(const Node& node) {
    const Node& root = *node.was.root;
    return node.was.owner == root.id && !node.was_root() ? root.was.name : node.was.owner;
  }

  Description description_of(const Probe& probe) const {
    const Node& node = *probe.node;
    const Record& record = *node.record;
    const std::string_view name = names_[probe.index];
    Description description{
        .key = name,
        .type = node.type,
        .policy = node.was.root->policy,
        .is_reference = name != node.was.name,
        .canonical_name = std::string(node.was.name),
        .owner = std::string(owner_of(node)),
        .root = std::string(node.was.root->was.name),
        .created_at = time_of(record.created),
        .updated_at = time_of(record.updated.empty() ? record.created : record.updated)};
    if (const int64_t left = probe.time_left->integer(); left >= 0) {
      description.remaining_ttl = Millis(left);
    }
    if (node.is_container()) {
      description.size = probe.content->integer();
    } else {
      describe_scalar(space_, name, probe.content->text(), description);
    }
    return description;
  }

  // Keeps the referrers to show, aliases first. Returns the containers among them.
  std::vector<const Node*> choose_referrers(Reader& reader, std::span<Probe> probes) const {
    std::vector<std::string_view> ids;
    for (Probe& probe : probes) {
      if (probe.referrer_page == nullptr) continue;
      const std::span<const Reply> entries = probe.referrer_page->items()[1].items();
      for (size_t i = 0; i < entries.size(); i += 2) {
        if (entries[i].text() != probe.node->was.owner)
          probe.referrers.push_back(entries[i].text());
      }
      std::ranges::sort(probe.referrers, {},
                        [](std::string_view name) { return std::pair(is_anonymous(name), name); });
      probe.referrers.resize(std::min(probe.referrers.size(), options_.most_referrers));
      std::ranges::copy_if(probe.referrers, std::back_inserter(ids), is_id);
    }
    reader.load_nodes(ids);
    std::vector<const Node*> containers;
    for (const std::string_view id : ids) {
      if (const Node* container = reader.node(id)) containers.push_back(container);
    }
    return containers;
  }

  void add_referrers(Reader& reader, const Homes& homes, const Probe& probe,
                     Description& description) const {
    for (const std::string_view name : probe.referrers) {
      if (!is_anonymous(name)) {
        description.referrers.push_back({space_.domain_name(), space_.name(), std::string(name)});
      } else if (const Node* container = reader.node(name)) {
        description.referrers.push_back(homes.of(*container));
      }
    }
    std::ranges::sort(description.referrers, {},
                      [](const Uri& uri) { return std::tie(uri.name, uri.steps); });
    const int64_t looked_at = std::ssize(probe.referrers) + (probe.node->was_root() ? 0 : 1);
    description.more_referrers = std::max<int64_t>(probe.referrer_count->integer() - looked_at, 0);
  }

  const Space& space_;
  std::span<const std::string_view> names_;
  const DescribeOptions& options_;
  std::vector<std::optional<Description>> found_;
};

}  // namespace

std::vector<std::optional<Description>> describe_objects(const Space& space,
                                                         std::span<const std::string_view> names,
                                                         const DescribeOptions& options) {
  return Page(space, names, options).describe();
}

void describe_scalar(const Space& space, std::string_view object, std::string_view text,
                     Description& description) {
  Value value = decode_stored(space, object, text);
  description.type = value.type();
  if (value.type() == Type::string) description.size = value.as<std::string>().size();
  if (value.type() == Type::bytes) description.size = value.as<Bytes>().data.size();
  if (text.size() <= longest_value_kept) description.value = std::move(value);
}

}  // namespace tenure::engine
