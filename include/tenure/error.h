#pragma once

#include <tenure/export.h>

#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace tenure {

// The base of every exception that Tenure throws. A message names the object and the cause, and
// never holds a password.
class TENURE_API Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// No such name, key, index, namespace or domain.
class TENURE_API NotFound : public Error {
 public:
  using Error::Error;
};

class TENURE_API InvalidArgument : public Error {
 public:
  using Error::Error;
};

// The value or object has another type than the call needs.
class TENURE_API TypeError : public Error {
 public:
  using Error::Error;
};

// The input is past a documented limit, or the store's memory is full. Nothing was written.
class TENURE_API LimitExceeded : public Error {
 public:
  using Error::Error;
};

// The store cannot be reached or cannot serve the call now. Nothing was written.
class TENURE_API Unavailable : public Error {
 public:
  using Error::Error;
};

// The write was sent but not confirmed. It happened once or not at all.
class TENURE_API OutcomeUnknown : public Error {
 public:
  using Error::Error;
};

// The disk failed or is full, or the store is read-only. Nothing was written.
class TENURE_API StorageError : public Error {
 public:
  using Error::Error;
};

// Stored bytes are not what Tenure wrote.
class TENURE_API Corruption : public Error {
 public:
  using Error::Error;
};

// The object behind a handle was deleted or has expired.
class TENURE_API ObjectGone : public Error {
 public:
  using Error::Error;
};

// A named container cannot be erased or overwritten while something refers to it.
class TENURE_API ObjectReferenced : public Error {
 public:
  ObjectReferenced(const std::string& message, std::vector<std::string> referrers)
      : Error(message),
        referrers_(std::make_shared<std::vector<std::string>>(std::move(referrers))) {}

  // The names of the aliases and containers that hold it, sorted.
  const std::vector<std::string>& referrers() const { return *referrers_; }

 private:
  std::shared_ptr<const std::vector<std::string>> referrers_;  // Shared, so copying cannot throw.
};

class TENURE_API CyclicReference : public Error {
 public:
  using Error::Error;
};

// The call conflicts with an object's lifetime.
class TENURE_API LifecycleError : public Error {
 public:
  using Error::Error;
};

// An owned object has its owner's lifetime; only the owner's can be set.
class TENURE_API LifecyclePermission : public LifecycleError {
 public:
  using LifecycleError::LifecycleError;
};

class TENURE_API LockTimeout : public Error {
 public:
  using Error::Error;
};

}  // namespace tenure
