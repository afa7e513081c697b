#include "server/pipeline.h"

namespace tenure::server {
namespace {

using embedded::Keyspace;
using embedded::Name;

// Requests parsed at a time: twice the cache misses that a core can have under way.
constexpr size_t window = 32;
// So that one long pipeline holds the others up for no more than a millisecond or so.
constexpr size_t windows_in_a_turn = 32;
// In one request. It is enough to log in, and little for a stranger to make the server hold.
constexpr size_t most_bytes_before_auth = 16 << 10;
// Room for more words than this is given back, so that one huge request does not hold it for good.
constexpr size_t kept_words = 4096;

// Starts loading the hash's fields or the set's members that these names would find.
void prefetch_members(Keyspace& keyspace, const Name& key, std::span<const Name> members) {
  embedded::Shard& shard = keyspace.shard(Keyspace::shard_of(key));
  const std::lock_guard lock(shard.mutex);
  const embedded::Entry* entry = shard.entries.find(key);
  if (entry == nullptr) return;
  const auto* box = dynamic_cast<const embedded::TableBox*>(entry->value().box);
  if (box == nullptr) return;
  for (const Name& member : members) box->table().prefetch_place(member);
  for (const Name& member : members) box->table().prefetch_node(member);
}

void prefetch_keys(Keyspace& keyspace, std::span<const Name> keys) {
  using Table = embedded::NameTable<embedded::Entry>;
  const auto each = [&](auto step) {
    for (const Name& key : keys) {
      embedded::Shard& shard = keyspace.shard(Keyspace::shard_of(key));
      const std::lock_guard lock(shard.mutex);
      step(shard.entries, key);
    }
  };
  each([](const Table& table, const Name& key) { table.prefetch_place(key); });
  each([](const Table& table, const Name& key) { table.prefetch_node(key); });
}

}  // namespace

bool Pipeline::run() {
  for (size_t windows = 0; windows < windows_in_a_turn && can_run(); ++windows) {
    parse_ahead();
    if (requests_.empty()) return false;
    if (requests_.size() > 1) prefetch();
    for (const Request& request : requests_) {
      if (!can_run()) {
        parser_.reset();
        break;
      }
      const Args words = Args(words_).subspan(request.first_word, request.word_count);
      if (!words.empty()) session_.handle(request.command, words[0], words.subspan(1));
      input.drop_front(request.size);
    }
    if (words_.capacity() > kept_words) std::vector<std::string_view>().swap(words_);
  }
  return !input.empty();
}

void Pipeline::parse_ahead() {
  requests_.clear();
  words_.clear();
  const size_t most_bytes =
      session_.authenticated ? session_.server.options.max_request_bytes : most_bytes_before_auth;
  std::string_view name;
  const CommandSpec* command = nullptr;
  try {
    for (std::string_view rest = input.bytes(); requests_.size() < window;) {
      const size_t first = words_.size();
      const size_t size = parser_.parse(rest, most_bytes, words_);
      if (size == 0) return;
      if (words_.size() > first && words_[first] != name) {
        name = words_[first];
        command = find_command(name);
      }
      requests_.push_back({size, first, words_.size() - first, command});
      if (RequestParser::is_inline(rest)) return;
      rest.remove_prefix(size);
    }
  } catch (const ProtocolError& error) {
    parser_.reset();
    if (!requests_.empty()) return;  // They run first, and then the error comes up again.
    session_.out.error(std::string("ERR Protocol error: ") + error.what());
    session_.end();
  }
}

void Pipeline::prefetch() {
  Keyspace& keyspace = session_.server.database->keyspace();
  absl::InlinedVector<Name, window> keys;
  // Of the requests that repeat the last key: that is in the cache, but its members may not be.
  absl::InlinedVector<Name, window> members;
  const auto finish_key = [&] {
    if (members.size() > 1) prefetch_members(keyspace, keys.back(), members);
    members.clear();
  };
  for (const Request& request : requests_) {
    if (request.word_count < 2 || request.command == nullptr || request.command->run != nullptr)
      continue;
    const std::string_view* args = &words_[request.first_word + 1];
    if (keys.empty() || keys.back().text != args[0]) {
      finish_key();
      keys.emplace_back(args[0]);
    } else if (request.word_count > 2) {
      members.emplace_back(args[1]);
    }
  }
  finish_key();
  if (keys.size() > 1) prefetch_keys(keyspace, keys);
}

}  // namespace tenure::server
