#include "redis/native_store.h"

#include <algorithm>
#include <limits>

#include "redis/batch_script.h"
#include "redis/server_error.h"
#include "store/native_protocol.h"

namespace tenure::redis {

std::shared_ptr<Store> open_native(const Options& options) {
  auto client = std::make_unique<Client>(options);
  if (!client->is_native()) throw Unavailable(client->address().describe() + " is not Tenure");
  return std::make_shared<NativeStore>(std::move(client));
}

void NativeStore::execute(const BatchView& batch, Replies& replies) {
  const Request::Effect effect = effect_of(access_for(batch));
  const bool must_sync = client().options().must_sync && effect == Request::Effect::writes;
  Words words;
  native::for_each_word(batch, must_sync ? native::must_sync : 0,
                        [&](std::string_view word) { words.add(word); });
  const size_t most_replies = std::max<size_t>(batch.commands.size(), 1);
  const std::string_view error =
      client().exchange({.words = words, .effect = effect, .most_replies = most_replies}, replies);
  if (!error.empty()) throw InvalidArgument(describe_error(client().address(), error));
}

void NativeStore::wait_until(std::string_view key, Deadline deadline, const std::stop_token& stop) {
  const Millis left = std::chrono::ceil<Millis>(deadline - std::chrono::steady_clock::now());
  const std::string millis = std::to_string(std::max(left, Millis(1)).count());
  // The server answers on time, which saves the connection, so we hang up only if it does not.
  constexpr Millis grace{50};
  if (!client().block({native::wait_command, key, millis}, deadline + grace, stop)) {
    throw Unavailable(client().address().describe() + " refused to wait for a list");
  }
}

ExpiryStep NativeStore::expire_step(size_t limit) {
  if (settings().read_only) return {};
  limit = std::min<size_t>(limit, std::numeric_limits<int64_t>::max());
  Replies replies;
  const auto [removed, more] =
      ask_for_two({native::expire_command, std::to_string(limit)}, replies);
  return {static_cast<size_t>(removed.integer()), more.integer() != 0};
}

StoreStats NativeStore::stats() {
  Replies replies;
  return native::decode_stats(client().ask({native::stats_command}, replies).items());
}

}  // namespace tenure::redis
