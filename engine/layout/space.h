#pragma once

#include "layout/keys.h"

#include <tenure/policy.h>
#include <tenure/store.h>

#include <atomic>
#include <memory>
#include <string>
#include <string_view>

namespace tenure::engine {

class OpenDomain;

// What a process has written to a domain, which sizes the reclaiming that it does as it closes.
struct Activity {
  std::atomic<bool> wrote = false;
  std::atomic<size_t> containers_made = 0;
};

// Throws InvalidArgument unless `policy` can be a domain's or a namespace's default.
void check_default_policy(const Policy& policy);

// One namespace in one store: what every operation on objects works in. Thread-safe.
class Space {
 public:
  // For background work, which must not keep its domain open.
  Space(std::shared_ptr<Store> store, std::string_view domain_name, std::string_view name);
  // For a user's Namespace, which keeps `domain` open and counts its writes in `activity`.
  Space(std::shared_ptr<Store> store, std::string_view domain_name, std::string_view name,
        std::shared_ptr<OpenDomain> domain, Activity& activity);

  Store& store() const { return *store_; }
  const std::shared_ptr<Store>& shared_store() const { return store_; }
  // Not for background work, which has none.
  OpenDomain& domain() const { return *domain_; }
  const std::string& domain_name() const { return domain_name_; }
  const std::string& name() const { return name_; }
  const Keys& keys() const { return keys_; }
  // See detail::InProcess.
  bool is_in_process() const { return is_in_process_; }
  bool is_same_as(const Space& other) const {
    return store_ == other.store_ && keys_.prefix() == other.keys_.prefix();
  }

  // An object as messages name it, and as a URI.
  std::string describe(std::string_view object) const { return cat(name_, "/", object); }
  std::string uri(std::string_view object) const;

  // Store::execute, but a command's failure is thrown as an error about `object`. A guard that
  // found a key of the wrong type is only a refusal.
  void read(const BatchView& batch, Replies& replies, std::string_view object) const;
  void write(const BatchView& batch, Replies& replies, std::string_view object) const;
  void note_containers_made(size_t count) const;

  // The default policy as last seen. A write that uses it guards on it.
  Policy known_default() const;
  // Takes the stored default from a read of it. Throws NotFound if the namespace is deleted.
  Policy learn_default(const Reply& stored) const;
  // Makes the batch depend on the namespace being there, with this default.
  size_t guard_default(Batch& batch, const Policy& policy) const;

  // In place of the default policy while the namespace is being deleted.
  static constexpr std::string_view deleting_prefix = "deleting ";

 private:
  std::shared_ptr<Store> store_;
  std::shared_ptr<OpenDomain> domain_;
  Activity* activity_ = nullptr;
  std::string domain_name_;
  std::string name_;
  Keys keys_;
  bool is_in_process_;
  // Milliseconds: positive for ttl, negative for sliding, zero for permanent.
  mutable std::atomic<int64_t> known_default_ = 0;
};

// Throws the error for a failed command on `subject`.
[[noreturn]] void throw_failure(const Reply& error, std::string_view subject);
[[noreturn]] void throw_overflow(std::string_view subject);
[[noreturn]] void throw_not_an_integer(std::string_view subject);

}  // namespace tenure::engine
