#include "embedded/cold_values.h"

#include <ranges>

#include "embedded/rows.h"

namespace tenure::embedded {
namespace {

// A small value shares a row with its key and deadline, so it is needed to change either.
enum class Need : uint8_t { nothing, if_small, value };

bool has_get_option(const Command& set) {
  return std::ranges::any_of(set.args | std::views::drop(2), [](std::string_view arg) {
    return arg.size() == 3 && (arg[0] == 'g' || arg[0] == 'G');
  });
}

Need need_of(const Command& command, size_t key_index) {
  switch (command.op) {
    case Op::del:
    case Op::unlink:
    case Op::exists:
    case Op::type:
    case Op::ttl:
    case Op::pttl:
    case Op::expiretime:
    case Op::pexpiretime:
    case Op::setnx:
    case Op::mset:
      return Need::nothing;
    case Op::set:
      return has_get_option(command) ? Need::value : Need::nothing;
    case Op::expire:
    case Op::pexpire:
    case Op::expireat:
    case Op::pexpireat:
    case Op::persist:
      return Need::if_small;
    case Op::rename:
    case Op::renamenx:
      return key_index == 0 ? Need::if_small : Need::nothing;
    case Op::sunionstore:
    case Op::sinterstore:
    case Op::sdiffstore:
      return key_index == 0 ? Need::nothing : Need::value;
    default:
      return Need::value;
  }
}

using Needs = absl::flat_hash_map<std::string_view, Need>;

Needs needs_of(const BatchView& batch) {
  Needs needs;
  const auto raise = [&](std::string_view key, Need need) {
    Need& known = needs[key];
    known = std::max(known, need);
  };
  const auto add = [&](const Command& command) {
    size_t index = 0;
    for_each_key(command, [&](std::string_view key) { raise(key, need_of(command, index++)); });
  };
  // Backwards, so that what is needed under a new name is needed under the old one.
  for (const Command& command : std::views::reverse(batch.commands)) {
    add(command);
    const bool renames = command.op == Op::rename || command.op == Op::renamenx;
    if (renames && command.args.size() == 2) raise(command.args[0], needs[command.args[1]]);
  }
  for (const Guard& guard : batch.guards) add(guard.read);
  return needs;
}

// Tells one cold value of a pinned key from any other. Nullopt if there is no cold value.
std::optional<uint64_t> cold_identity(const Entry* entry) {
  if (entry == nullptr || !entry->value().cold) return std::nullopt;
  const auto* box = static_cast<const ColdBox*>(entry->value().box);
  return box != nullptr ? box->identity : 0;
}

}  // namespace

void require_values(const BatchView* batch, std::span<Slot* const> slots) {
  Needs needs = batch != nullptr ? needs_of(*batch) : Needs();
  ColdKeys keys;
  for (const Slot* slot : slots) {
    if (!slot->value.cold) continue;
    const Need enough = slot->value.box != nullptr ? Need::value : Need::if_small;
    if (batch == nullptr || needs[slot->key.text] >= enough) keys.needed.push_back(slot->key);
  }
  if (keys.needed.empty()) return;
  for (const Slot* slot : slots) keys.all.push_back(slot->key);
  throw ColdKeys(std::move(keys));
}

Warming::~Warming() {
  for (const auto& [shard, pin] : pins_) {
    const std::lock_guard lock(shard->mutex);
    shard->pins.erase(pin);
  }
}

void Warming::load(const ColdKeys& keys) {
  if (pins_.empty()) {
    pins_.reserve(keys.all.size());
    for (const Name& key : keys.all) {
      Shard& shard = keyspace_.shard(Keyspace::shard_of(key));
      const std::lock_guard lock(shard.mutex);
      pins_.emplace_back(&shard, shard.pins.insert(key.text));
    }
  }
  for (const Name& key : keys.needed) load(key);
}

void Warming::load(const Name& key) {
  Shard& shard = keyspace_.shard(Keyspace::shard_of(key));
  const std::lock_guard turn(shard.loading);
  std::unique_lock lock(shard.mutex);
  Entry* entry = shard.entries.find(key);
  const std::optional<uint64_t> identity = cold_identity(entry);
  if (!identity) return;
  const Value cold = entry->value();
  const std::optional<BoxId> id = cold.box != nullptr ? std::optional(cold.box->id) : std::nullopt;
  lock.unlock();

  std::unique_ptr<Box> box = id ? read_box(disk_, key.text, cold.type, *id, largest_) : nullptr;
  const auto bytes = id ? std::nullopt : read_small_value(disk_, key.text, cold.type);

  lock.lock();
  entry = shard.entries.find(key);
  // What was read means nothing if the key was replaced meanwhile.
  if (cold_identity(entry) != identity) return;
  if (!box && !bytes) fail_as_corrupt("a missing or malformed value for the key", key.text);
  Value value{.type = cold.type, .box = box.get(), .deadline = entry->deadline()};
  if (bytes) value.bytes = *bytes;
  shard.put(key, entry, value, 0);
  if (!box) return;
  const std::unique_ptr<Box> shell(cold.box);
  box->erasures = shell->erasures;
  shard.count({.values = box.release()->bytes});
}

}  // namespace tenure::embedded
