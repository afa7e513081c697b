#include "redis/slot_map.h"

#include <algorithm>
#include <map>
#include <random>

#include "redis/slots.h"

namespace tenure::redis {
namespace {

[[noreturn]] void throw_bad_map(const Address& teller) {
  throw Unavailable(teller.describe() + " gave no usable map of its Cluster's slots");
}

Address read_address(const Address& teller, const Reply& node) {
  if (node.items().size() < 2) throw_bad_map(teller);
  return node_address(teller, node.items()[0].text(),
                      static_cast<uint16_t>(node.items()[1].integer()));
}

// The entries of CLUSTER SLOTS by first slot. Each is: first, last, primary, replicas...
std::map<size_t, std::span<const Reply>> read_ranges(const Address& teller, const Reply& reply) {
  std::map<size_t, std::span<const Reply>> ranges;
  for (const Reply& entry : reply.items()) {
    const std::span<const Reply> range = entry.items();
    if (range.size() < 3 || range[0].integer() < 0 || range[0].integer() > range[1].integer() ||
        range[1].integer() >= static_cast<int64_t>(slot_count)) {
      throw_bad_map(teller);
    }
    ranges.emplace(range[0].integer(), range);
  }
  if (ranges.empty()) throw_bad_map(teller);
  return ranges;
}

}  // namespace

Address node_address(const Address& teller, std::string_view host, uint16_t port) {
  Address address;
  address.host = host.empty() ? teller.host : host;
  address.port = port;
  return address;
}

SlotMap::SlotMap(Client& node) : owners_(slot_count) {
  const Address& teller = node.address();
  Replies replies;
  std::map<std::string, Shard*> by_primary;
  std::string layout;
  for (const auto& [first, range] : read_ranges(teller, node.ask({"CLUSTER", "SLOTS"}, replies))) {
    const Address primary = read_address(teller, range[2]);
    Shard*& shard = by_primary[primary.describe()];
    if (shard == nullptr) {
      shard = &shards_.emplace_back();
      shard->primary = primary;
      if (const std::span<const Reply> replicas = range.subspan(3); !replicas.empty()) {
        shard->replica = read_address(teller, replicas[std::random_device()() % replicas.size()]);
      }
    }
    const auto last = static_cast<size_t>(range[1].integer());
    std::ranges::fill(std::span(owners_).subspan(first, last - first + 1), shard);
    shard->slots += " " + std::to_string(first);
    if (last != first) shard->slots += "-" + std::to_string(last);
  }
  for (const Shard& shard : shards_) layout += shard.primary.describe() + shard.slots;
  fingerprint_ = std::hash<std::string>()(layout);
}

const Shard& SlotMap::shard_of(size_t slot) const {
  if (owners_[slot] == nullptr) throw Unavailable("no node serves slot " + std::to_string(slot));
  return *owners_[slot];
}

}  // namespace tenure::redis
