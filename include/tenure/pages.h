#pragma once

#include <cstddef>
#include <functional>
#include <iterator>
#include <utility>
#include <vector>

namespace tenure {

// An input iterator that fetches its items from the store a page at a time. It ends at
// std::default_sentinel, is for one thread, and throws from ++ what a read throws. An item lives
// until the next ++.
template <class T>
class PageIterator {
 public:
  using value_type = T;
  using difference_type = std::ptrdiff_t;
  // Adds the next page's items, which may be none, and returns whether more pages follow.
  using Fetch = std::function<bool(std::vector<T>&)>;

  explicit PageIterator(Fetch fetch) : fetch_(std::move(fetch)) { fill(); }

  const T& operator*() const { return page_[index_]; }
  const T* operator->() const { return &page_[index_]; }

  PageIterator& operator++() {
    ++index_;
    fill();
    return *this;
  }
  void operator++(int) { ++*this; }

  bool operator==(std::default_sentinel_t /*end*/) const { return index_ == page_.size(); }

 private:
  void fill() {
    while (index_ == page_.size() && more_) {
      page_.clear();
      index_ = 0;
      more_ = fetch_(page_);
    }
  }

  Fetch fetch_;
  std::vector<T> page_;
  size_t index_ = 0;
  bool more_ = true;
};

}  // namespace tenure
