#pragma once

#include <tenure/store.h>

#include <memory>
#include <string>
#include <string_view>

namespace tenure::test {

// Where one test's data lives. It starts empty.
class Backend {
 public:
  // `name` is one of backend_names(). Null if it needs a Redis, and there is none.
  static std::unique_ptr<Backend> make(std::string_view name);

  virtual ~Backend() = default;

  // With `options` in its query, and active expiry off unless they say otherwise.
  std::string url(std::string_view options) const;
  // A new store on the data, in place of `old`, which may be null.
  std::shared_ptr<Store> reopen(std::shared_ptr<Store> old, std::string_view options) const;

  virtual std::shared_ptr<ManualClock> clock() const { return nullptr; }
  virtual void advance(Millis step) = 0;

 private:
  virtual std::string base_url() const = 0;
  virtual std::shared_ptr<Store> open(const std::string& url, const StoreOptions& options) const {
    return Store::open(url, options);
  }
  // Whether the data is still there after the last Store on it is closed.
  virtual bool outlives_its_stores() const { return true; }
};

}  // namespace tenure::test
