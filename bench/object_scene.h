#pragma once

// What the survey of the object API works on. See object_survey.cpp.

#include <tenure/tenure.h>

#include <span>
#include <string>

#include "workload.h"

namespace tenure::bench {

// Objects of one size in one store. The features share them, so each leaves them about as large as
// it found them.
struct ObjectScene {
  ObjectScene(const std::shared_ptr<Store>& store, int64_t elements);

  // Another key of `dict`, member of `set` and name in `crowd` each time.
  std::string key() { return Workload::key(static_cast<size_t>(++turn * 7919 % size)); }
  // Another index of `jobs` and key of `records` each time.
  int64_t place() { return ++turn * 7919 % containers; }
  // Removes what is left of the trees that were erased in `scratch`.
  void reclaim() const;

  int64_t size;
  int64_t containers = std::max<int64_t>(size / 10, 10);  // Where the elements are containers.
  int64_t turn = 0;

  Value text = std::string(Workload::value_size, 'x');
  Value job = Map{{"id", 7}, {"task", "resize"}, {"payload", text}};
  Value deep_job = Map{{"id", 7}, {"args", Array{1, 2}}, {"options", Map{{"retries", 3}}}};
  Value few = ValueSet{"a", "b", Workload::key(1)};
  Value plain_list, plain_dict, plain_set, plain_jobs, plain_records;
  std::string json;   // Of plain_jobs.
  std::string lines;  // The domain's last export.

  Domain domain;
  Namespace ns = domain.ensure_namespace("main");
  Namespace crowd = domain.ensure_namespace("crowd");  // Has `size` scalars.
  Namespace quiet = domain.ensure_namespace("quiet");  // Has ten.
  // For what a feature makes and removes.
  Domain scratch_domain;
  Namespace scratch = scratch_domain.ensure_namespace("scratch");

  List list = make("list", plain_list).as<List>();
  Dict dict = make("dict", plain_dict).as<Dict>();
  Set set = make("set", plain_set).as<Set>();
  List jobs = make("jobs", plain_jobs).as<List>();
  Dict records = make("records", plain_records).as<Dict>();  // Jobs by number, and a "log".
  Dict alias = make("alias", records).as<Dict>();
  Dict member = records.dict(0);
  List done = make("done", Array{}).as<List>();
  Dict popular = make("popular", Map{{"n", 1}}).as<Dict>();  // Each of `containers` lists holds it.
  Object scalar = (ns.set("scalar", 1), ns.object("scalar"));
  Lease lease = crowd.grant_lease(std::chrono::hours(1));

 private:
  Value make(std::string_view name, const Value& value) const {
    return ns.get_or_create(name, value);
  }
};

struct Feature {
  using Step = void (*)(ObjectScene&);

  const char* name;
  Step run;
  Step prepare = nullptr;  // Before each run, and not timed.
  Step finish = nullptr;   // The same after it.
};

// Those whose cost should not depend on the scene's size, and those that may be linear in it.
std::span<const Feature> constant_features();
std::span<const Feature> linear_features();

}  // namespace tenure::bench
