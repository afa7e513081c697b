#include <tenure/batch.h>
#include <tenure/error.h>

#include <charconv>
#include <limits>

namespace tenure {

void Batch::put(Draft& draft, NowPlus time) {
  if (draft.size >= std::numeric_limits<decltype(draft.relative_times)>::digits) {
    throw InvalidArgument("NowPlus must be one of a command's first 32 arguments");
  }
  draft.relative_times |= uint32_t{1} << draft.size;
  put_integer(draft, time.offset.count());
}

void Batch::put_integer(Draft& draft, int64_t number) {
  constexpr size_t longest = 20;
  char* text = arena_.allocate<char>(longest);
  put(draft, Borrowed{{text, std::to_chars(text, text + longest, number).ptr}});
}

}  // namespace tenure
