#pragma once

#include <tenure/batch.h>
#include <tenure/clock.h>
#include <tenure/error.h>
#include <tenure/export.h>
#include <tenure/reply.h>

#include <functional>
#include <iosfwd>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

namespace tenure {

// Told of a failure that no call can report. Runs on a background thread and must not throw.
using ErrorCallback = std::function<void(const Error&)>;

// What a URL cannot say.
struct StoreOptions {
  // The time source of an embedded store; the system clock by default. Redis refuses one.
  std::shared_ptr<Clock> clock = nullptr;
  ErrorCallback on_background_error = nullptr;
};

// How a store was opened. It does not change afterwards.
struct StoreSettings {
  bool read_only = false;
  // Whether expired data is removed in the background, how often, and how many keys in one step.
  bool active_expiry = true;
  Millis expiry_interval{100};
  size_t expiry_step_size = 1000;
  // The injected clock, if there is one.
  std::shared_ptr<Clock> clock = nullptr;
  ErrorCallback on_background_error = nullptr;
};

struct ScanPage {
  std::vector<std::string> keys;
  std::string cursor;  // Empty when the scan is complete.
};

struct ExpiryStep {
  size_t removed = 0;
  bool more_due = false;  // Whether another step has something to do.

  bool operator==(const ExpiryStep&) const = default;
};

struct StoreStats {
  uint64_t keys = 0;     // Held now, with those that have expired but are not yet removed.
  uint64_t expired = 0;  // Removed as expired since the store or its server started.
  // The keys that have expired but are not yet removed, and how long ago the first of them expired.
  // With more than some 20,000 to look at, both are estimated from a sample. Redis tells neither.
  std::optional<uint64_t> backlog = std::nullopt;
  std::optional<Millis> lag = std::nullopt;
  // In bytes: what counts towards the limit on memory, that limit if there is one, and the size of
  // the directory's files or of Redis's append-only file. On Redis they are the whole server's.
  std::optional<uint64_t> memory = std::nullopt;
  std::optional<uint64_t> max_memory = std::nullopt;
  std::optional<uint64_t> disk = std::nullopt;
};

// How long a key has left.
struct KeyTtl {
  enum class State : uint8_t { absent, no_deadline, expiring };

  State state = State::absent;
  Millis left{0};  // For an expiring key.

  bool operator==(const KeyTtl&) const = default;
};

TENURE_API std::ostream& operator<<(std::ostream& out, const ExpiryStep& step);
TENURE_API std::ostream& operator<<(std::ostream& out, const KeyTtl& ttl);
TENURE_API std::ostream& operator<<(std::ostream& out, KeyTtl::State state);

// A key-value store with Redis's data types and meaning. Every method is thread-safe. A new kind of
// store implements the virtual methods; the rest is built on them.
class TENURE_API Store {
 public:
  // Opens `memory:[NAME]`, `rocksdb:PATH`, `redis://HOST`, `rediss://HOST`, `redis+unix:PATH` or
  // `redis+sentinel://HOST/MASTER`, with options as a query string. Throws InvalidArgument for a
  // bad URL or an option that this kind of store cannot honour.
  static std::shared_ptr<Store> open(std::string_view url, const StoreOptions& options = {});

  Store(const Store&) = delete;
  Store& operator=(const Store&) = delete;
  virtual ~Store() = default;

  // Runs the batch atomically and fills `replies`. A command's failure is its reply, and the last
  // one. Throws if the store itself fails: Unavailable, OutcomeUnknown, StorageError, Corruption,
  // or LimitExceeded when memory is full.
  virtual void execute(const BatchView& batch, Replies& replies) = 0;

  // Blocks until the list at `key` has an element, `timeout` of real time has passed, or a stop is
  // requested. It takes nothing from the list, and may return early.
  virtual void wait(std::string_view key, Millis timeout, const std::stop_token& stop) = 0;

  // Looks at about `count` more keys and returns those that match the Redis glob `pattern`. Start
  // with an empty cursor. A key that is there throughout is returned at least once.
  virtual ScanPage scan(std::string_view cursor, std::string_view pattern, size_t count) = 0;

  // The time that deadlines are measured against.
  virtual TimePoint now() = 0;

  // Removes at most `limit` expired keys, with a bounded amount of other work, and resumes where
  // the last step stopped. On Redis it shows the server about `limit` more keys to expire.
  virtual ExpiryStep expire_step(size_t limit) = 0;

  virtual StoreStats stats() = 0;

  // Writes the store's live data, as it was at one instant, to a new or empty directory that then
  // opens as `rocksdb:`. Other calls go on meanwhile, and the copy is durable on return. Throws
  // StorageError, or InvalidArgument if the directory holds anything or the store is not embedded.
  virtual void backup(const std::string& directory);

  // Throws InvalidArgument, saying what to change, if the store may discard keys before their
  // deadlines. That would tear objects apart, so a Domain asks when it opens.
  virtual void require_no_eviction() {}

  const StoreSettings& settings() const { return settings_; }

  // As execute(), but a command's failure is thrown: TypeError for a key of another type, otherwise
  // InvalidArgument.
  Replies run(const BatchView& batch) { return {*this, batch}; }

  // Runs one command, whose reply is the result's [0]. It takes the arguments of Batch::add.
  template <class... Args>
  Replies call(Op op, const Args&... args) {
    Batch batch;
    batch.add(op, args...);
    return run(batch);
  }

  // The rest are one command each, and throw as run() does.

  // None if the key is absent or has expired.
  std::optional<std::string> get(std::string_view key);
  // Replaces the key's value and its deadline, whatever its type was.
  void set(std::string_view key, std::string_view value);
  void set(std::string_view key, std::string_view value, Lifetime lifetime);
  // Returns the new value. An absent key counts as zero.
  int64_t increment(std::string_view key, int64_t by = 1);
  bool contains(std::string_view key);
  // These return whether there was a key to change; persist(), whether there was a deadline.
  bool erase(std::string_view key);
  bool expire(std::string_view key, Lifetime lifetime);
  bool expire_at(std::string_view key, TimePoint deadline);
  bool persist(std::string_view key);
  KeyTtl ttl(std::string_view key);

 protected:
  explicit Store(StoreSettings settings) : settings_(std::move(settings)) {}

 private:
  StoreSettings settings_;
};

}  // namespace tenure
