#pragma once

// For the tests of a program that uses Tenure. It depends on no test framework.
//
//   tenure::Sandbox box;
//   tenure::Namespace codes = box.domain().ensure_namespace("codes");
//   codes.set("otp", "493021", tenure::Policy::ttl(5min));
//   box.advance(5min);
//   EXPECT_FALSE(codes.contains("otp"));
//
// There is no namespace tenure::testing: after `using namespace tenure`, it would make GoogleTest's
// own `testing` ambiguous.

#include <tenure/export.h>
#include <tenure/faulty_store.h>
#include <tenure/tenure.h>

#include <cstdint>
#include <iosfwd>
#include <memory>
#include <string>

namespace tenure {

namespace engine {
class Site;
}

enum class TestBackend : uint8_t {
  memory,
  rocksdb,  // A temporary directory.
  redis,    // A redis-server that the sandbox starts, on a private Unix socket.
};

// The enumerator's name, which can name a parameterised test.
TENURE_API std::ostream& operator<<(std::ostream& out, TestBackend backend);

struct SandboxOptions {
  TestBackend backend = TestBackend::memory;
  std::string domain = "test";
  DomainOptions domain_options = {};
  // A path, or a name to look up on PATH: Redis 7 or newer, or Valkey.
  std::string redis_server = "redis-server";
};

// An empty domain in a store of its own, whose time and failures the test controls. Nothing is
// reclaimed in the background. Thread-safe.
//
// The directory and the server go when the sandbox and all that was opened in it are gone, or when
// the process ends, even by SIGKILL.
class TENURE_API Sandbox {
 public:
  // Throws Unavailable if the server does not start, and InvalidArgument for a backend that this
  // build leaves out.
  explicit Sandbox(TestBackend backend = TestBackend::memory);
  explicit Sandbox(const SandboxOptions& options);
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;
  // Heals the store.
  ~Sandbox();

  const Domain& domain() const { return domain_; }
  // The domain's store, which takes the faults.
  const std::shared_ptr<FaultyStore>& store() const { return store_; }

  // For code that opens the store itself; options may follow a '?'. In this process, the store that
  // it opens has the sandbox's time and faults. Another process can open a directory or a Redis,
  // but has no faults, and its locks and leases are not renewed across advance().
  const std::string& url() const;

  // The time that deadlines are measured against. It starts at the wall-clock time. On Redis real
  // time passes as well; elsewhere only advance() moves it.
  TimePoint now() const;

  // Lets `step` pass at once, from zero to 100 years. Locks and leases stay with their holders,
  // unless those are abandoned or cannot reach the store. It renews them first, so it waits for an
  // injected delay. In a forked child it throws InvalidArgument.
  void advance(Millis step) const;

 private:
  std::shared_ptr<engine::Site> site_;
  std::shared_ptr<FaultyStore> store_;
  Domain domain_;
  std::shared_ptr<void> url_claim_;
};

// Leaves a lock or a lease as a holder that died would: not released, and no longer renewed. It
// goes when its time is up. The guard is lost() at once, and does nothing more. Any store will do.
TENURE_API void abandon(Lock& lock);
TENURE_API void abandon(Lease& lease);

}  // namespace tenure
