#include <tenure/batch.h>
#include <tenure/error.h>

#include <charconv>
#include <limits>

namespace tenure {
namespace {

template <class Integer>
Borrowed digits_of(Integer number, detail::Arena& arena) {
  constexpr size_t longest = 20;
  char* text = arena.allocate<char>(longest);
  return {{text, std::to_chars(text, text + longest, number).ptr}};
}

}  // namespace

void Batch::put(Draft& draft, NowPlus time) {
  if (draft.size >= std::numeric_limits<decltype(draft.relative_times)>::digits) {
    throw InvalidArgument("NowPlus must be one of a command's first 32 arguments");
  }
  draft.relative_times |= uint32_t{1} << draft.size;
  put(draft, time.offset.count());
}

void Batch::put_integer(Draft& draft, int64_t number) { put(draft, digits_of(number, arena_)); }

void Batch::put_integer(Draft& draft, uint64_t number) { put(draft, digits_of(number, arena_)); }

}  // namespace tenure
