#pragma once

#include "coordination/renewer.h"
#include "layout/space.h"
#include "runtime/process.h"
#include "upkeep/janitor.h"

#include <tenure/domain.h>

#include <memory>
#include <string>

namespace tenure::engine {

// A domain while this process has it open, with its background work. Thread-safe.
class OpenDomain {
 public:
  OpenDomain(std::shared_ptr<Store> store, std::string_view name, DomainOptions options);
  // If this process wrote, it reclaims a little first: it may be the only one that ever runs.
  ~OpenDomain();

  const std::shared_ptr<Store>& store() const { return store_; }
  const std::string& name() const { return name_; }
  const DomainOptions& options() const { return options_; }
  Activity& activity() { return activity_; }

  Renewer& renewer() { return renewer_.get(store_); }
  Janitor& janitor() { return janitor_.get(store_, name_, options_.gc_interval); }

 private:
  const std::shared_ptr<Store> store_;
  const std::string name_;
  const DomainOptions options_;
  // Of the process that opened it. A forked child reclaims nothing as it closes.
  const uint64_t epoch_ = process_epoch();
  Activity activity_;
  PerProcess<Renewer> renewer_;
  PerProcess<Janitor> janitor_;
};

}  // namespace tenure::engine
