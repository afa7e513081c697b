#include "handles/scan.h"

#include "handles/elements.h"
#include "layout/elements.h"

#include <xxhash.h>

namespace tenure::engine {

SeenOnce::Digest SeenOnce::digest(std::string_view entry) {
  const XXH128_hash_t hash = XXH3_128bits(entry.data(), entry.size());
  return {hash.low64, hash.high64};
}

bool ElementScan::next(std::vector<Value>& values) {
  const size_t step = texts_per_element(type_);
  std::string next_cursor;
  std::vector<Value> page;
  std::vector<SeenOnce::Digest> digests;
  read_slots(
      *handle_, type_,
      [&](Batch& batch, std::string_view key) {
        batch.add(scan_elements_op(type_), key, cursor_, "COUNT", page_size);
      },
      [&](const Reply& reply, const SlotValues& value_of) {
        next_cursor = reply.items()[0].text();
        page.clear();
        digests.clear();
        for (const Reply& text : reply.items()[1].items()) {
          if (page.size() % step == 0) digests.push_back(SeenOnce::digest(text.text()));
          page.push_back(value_of(text));
        }
      });
  for (size_t i = 0; i < digests.size(); ++i) {
    if (!seen_.is_new(digests[i])) continue;
    for (size_t part = 0; part < step; ++part) values.push_back(std::move(page[i * step + part]));
  }
  cursor_ = std::move(next_cursor);
  return cursor_ != "0";
}

}  // namespace tenure::engine
