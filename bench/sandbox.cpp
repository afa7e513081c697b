// What a user's test pays for its Sandbox: making one, a write, an advance, a read, and its end.

#include <benchmark/benchmark.h>
#include <tenure/testing.h>

#include "site.h"

namespace tenure::bench {
namespace {

void sandbox(benchmark::State& state, TestBackend backend) {
  if (backend == TestBackend::redis && !has_redis_or_skips(state)) return;
  const std::chrono::minutes lifetime(5);
  for ([[maybe_unused]] auto iteration : state) {
    const Sandbox box(backend);
    const Namespace codes = box.domain().ensure_namespace("codes");
    codes.set("otp", "493021", Policy::ttl(lifetime));
    box.advance(lifetime);
    if (codes.contains("otp")) state.SkipWithError("the name did not expire");
  }
}

BENCHMARK_CAPTURE(sandbox, memory, TestBackend::memory)->UseRealTime();
BENCHMARK_CAPTURE(sandbox, rocksdb, TestBackend::rocksdb)->UseRealTime();
BENCHMARK_CAPTURE(sandbox, redis, TestBackend::redis)->UseRealTime();

}  // namespace
}  // namespace tenure::bench
