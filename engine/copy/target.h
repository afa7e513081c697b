#pragma once

// The right to write an unfinished domain, for a copy or an import.
//
// The domain's record holds a copy's token in place of a format, so the domain does not open. The
// latest copy always takes over, since nothing tells a dead one from a slow one. A batch cannot
// reach beyond its Cluster slot, so each namespace has a claim with the token too, which guards
// every batch there. A copy lists a namespace, claims it, and then checks that the domain is still
// its own. So whoever takes over finds every claim that can be used, and replaces it.

#include "copy/settings.h"
#include "layout/space.h"

#include <functional>
#include <memory>
#include <string>

namespace tenure::engine {

// Every method throws Unavailable once another copy has taken over.
class CopyTarget {
 public:
  // Throws InvalidArgument if the store has the domain.
  CopyTarget(std::shared_ptr<Store> store, std::string_view domain);

  // Takes over an unfinished copy and removes all of it. Returns false if there is none.
  static bool discard(std::shared_ptr<Store> store, std::string_view domain);

  // Makes a namespace, on a store that runs a batch only until the claim is lost or released.
  std::unique_ptr<Space> create(std::string_view name, const Settings& settings) const;
  static void release(const Space& claimed);

  // Removes every namespace. `removed` is told the namespace and the size of each page of keys.
  void clear(const std::function<void(std::string_view, size_t)>& removed = nullptr) const;

  // These end the work: with a domain that opens and is listed, or with no trace of one.
  void publish(const Settings& settings) const;
  void remove() const;

 private:
  // Touches nothing yet.
  CopyTarget(std::shared_ptr<Store> store, std::string_view domain, std::string token);

  // Puts the token in the domain's record, unless the domain is complete or a guard of `batch`
  // fails.
  bool take_over(Batch& batch) const;
  std::unique_ptr<Space> claim(std::string_view name) const;
  void run_as_owner(Batch& batch) const;
  void require_ownership() const;

  std::shared_ptr<Store> store_;
  std::string domain_;
  std::string token_;
};

}  // namespace tenure::engine
