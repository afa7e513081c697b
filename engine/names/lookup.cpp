#include "names/lookup.h"

#include "graph/snapshot.h"
#include "layout/names.h"

#include <array>

namespace tenure::engine {
namespace {

constexpr std::array<std::string_view, 3> lookup_fields{field::head, field::value, field::nests};

// What a name's own record tells: all but where an alias leads.
enum class Told : uint8_t { everything, too_little };

Told read_fields(const std::shared_ptr<Space>& space, std::string_view name,
                 std::span<const Reply> fields, std::optional<Value>& value) {
  if (fields[0].is_nil()) return Told::everything;
  const std::string_view head = fields[0].text();
  if (head.starts_with(scalar_prefix)) {
    value = decode_stored(*space, name, fields[1].text());
    return Told::everything;
  }
  if (Head::parse(head).kind != Head::Kind::root) return Told::too_little;
  Binding binding = Binding::of_root(space->keys(), name, head, !fields[2].is_nil());
  const Type type = binding.type;
  value = live_value(
      std::make_shared<Handle>(space, name, Handle::Follows::name, std::move(binding)), type);
  return Told::everything;
}

std::optional<Value> value_in(const std::shared_ptr<Space>& space, Reader& reader,
                              std::string_view name, const Reply& scalar) {
  const Node* node = reader.named(name);
  if (node == nullptr) return std::nullopt;
  if (!node->is_container()) return decode_stored(*space, name, scalar.text());
  return live_value(handle_to(space, reader.record(name), *node), node->type);
}

// For a name that was an alias a moment ago, with this head. Its target loads in the same round
// trip.
void want_through(Reader& reader, std::string_view head_text) {
  const Head head = Head::parse(head_text);
  if (head.kind != Head::Kind::alias) return;
  reader.want(head.id);
  reader.want(head.name);
}

}  // namespace

void throw_no_name(const Space& space, std::string_view name) {
  throw NotFound(cat(space.describe(name), ": no such object"));
}

std::optional<Value> look_up(const std::shared_ptr<Space>& space, std::string_view name) {
  std::optional<Value> value;
  if (!can_look_up(name)) return value;
  const std::string key = space->keys().record(name);
  const std::array<std::string_view, 4> args{key, lookup_fields[0], lookup_fields[1],
                                             lookup_fields[2]};
  const Command command{Op::hmget, args};
  Replies replies;
  space->read({{}, {&command, 1}}, replies, name);
  const std::span<const Reply> fields = replies[0].items();
  if (read_fields(space, name, fields, value) == Told::everything) return value;

  transact(*space, name, [&](Transaction& txn) {
    want_through(txn, fields[0].text());
    const Reply& scalar = txn.want_fact(Op::hget, key, field::value);
    value = value_in(space, txn, name, scalar);
  });
  return value;
}

std::vector<std::optional<Value>> look_up(const std::shared_ptr<Space>& space,
                                          std::span<const std::string> names) {
  std::vector<std::optional<Value>> values(names.size());
  std::vector<size_t> indexes;
  Batch batch;
  for (size_t i = 0; i < names.size(); ++i) {
    if (!can_look_up(names[i])) continue;
    indexes.push_back(i);
    batch.add(Op::hmget, space->keys().record(names[i]), lookup_fields);
  }
  if (indexes.empty()) return values;
  Replies replies;
  space->read(batch, replies, names.front());
  Told told = Told::everything;
  for (size_t i = 0; i < indexes.size() && told == Told::everything; ++i) {
    told = read_fields(space, names[indexes[i]], replies[i].items(), values[indexes[i]]);
  }
  if (told == Told::everything) return values;

  transact(*space, names.front(), [&](Transaction& txn) {
    // The scalars must come from one round trip with the heads, or their writers could starve this.
    std::vector<const Reply*> scalars;
    for (size_t i = 0; i < indexes.size(); ++i) {
      want_through(txn, replies[i].items()[0].text());
      scalars.push_back(&txn.want_fact(Op::hget, txn.want(names[indexes[i]]).key, field::value));
    }
    txn.fetch();
    for (size_t i = 0; i < indexes.size(); ++i) {
      values[indexes[i]] = value_in(space, txn, names[indexes[i]], *scalars[i]);
    }
  });
  return values;
}

std::shared_ptr<Handle> find_handle(const std::shared_ptr<Space>& space, std::string_view name) {
  std::shared_ptr<Handle> handle;
  if (!can_look_up(name)) return handle;
  transact(*space, name, [&](Transaction& txn) {
    const Node* node = txn.named(name);
    handle = node != nullptr ? handle_to(space, txn.record(name), *node) : nullptr;
  });
  return handle;
}

void keep_present(const Space& space, std::vector<std::string>& names) {
  if (names.empty()) return;
  Batch batch;
  for (const std::string& name : names) batch.add(Op::hget, space.keys().record(name), field::head);
  Replies heads;
  space.read(batch, heads, names.front());

  std::vector<std::string> present;
  std::vector<std::string_view> aliases;
  for (size_t i = 0; i < names.size(); ++i) {
    if (heads[i].text().starts_with(alias_prefix)) {
      aliases.push_back(names[i]);
    } else if (!heads[i].is_nil()) {
      present.push_back(std::move(names[i]));
    }
  }
  if (!aliases.empty()) {
    const size_t plain = present.size();
    transact(space, aliases.front(), [&](Transaction& txn) {
      present.resize(plain);
      txn.load_named(aliases);
      for (const std::string_view name : aliases) {
        if (txn.named(name) != nullptr) present.emplace_back(name);
      }
    });
  }
  names = std::move(present);
}

}  // namespace tenure::engine
