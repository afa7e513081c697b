#include "limits/stack_use.h"

#include <pthread.h>
#include <tenure/tenure.h>

#include <future>

namespace tenure::test {
namespace {

void use_deepest_value(const Namespace& ns) {
  Value value = 1;
  for (int level = 0; level < Value::max_depth; ++level) value = Map{{level, value}};
  ns.set("deep", value);
  const Value copy = ns["deep"].snapshot();
  const bool is_same = copy == value && std::is_eq(copy <=> value) &&
                       from_json(to_json(copy), {.typed = true}) == value &&
                       ns.dict("deep").pop(511) == value.as<Map>().at(511);
  if (!is_same) throw std::runtime_error("the deepest value came back changed");
}

}  // namespace

size_t stack_for_deepest_value(const Namespace& ns) {
  constexpr char untouched = 0x5A;
  std::string stack(size_t{16} << 20U, untouched);
  std::packaged_task<void()> task([&] { use_deepest_value(ns); });
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstack(&attributes, stack.data(), stack.size());
  const auto start = [](void* work) -> void* {
    (*static_cast<std::packaged_task<void()>*>(work))();
    return nullptr;
  };
  pthread_t thread{};
  const int error = pthread_create(&thread, &attributes, start, &task);
  pthread_attr_destroy(&attributes);
  if (error != 0) throw std::runtime_error("cannot start a thread");
  pthread_join(thread, nullptr);
  task.get_future().get();
  return stack.size() - stack.find_first_not_of(untouched);
}

}  // namespace tenure::test
