// The commands that tidy, verify and copy a whole domain or store.

#include <tenure/store_wrapper.h>

#include "activity.h"
#include "command.h"
#include "output.h"
#include "progress.h"
#include "session.h"

namespace tenure::cli {
namespace {

// Counts the keys that scans find, which is how far work on a whole domain has come.
class CountingKeys final : public StoreWrapper {
 public:
  CountingKeys(std::shared_ptr<Store> store, Activity& activity)
      : StoreWrapper(std::move(store)), activity_(activity) {}

  ScanPage scan(std::string_view cursor, std::string_view pattern, size_t count) override {
    ScanPage page = StoreWrapper::scan(cursor, pattern, count);
    activity_.count(page.keys.size());
    return page;
  }

 private:
  Activity& activity_;
};

Domain open_counting(const Session& session, std::shared_ptr<Store> store, Activity& activity) {
  return Domain::open(std::make_shared<CountingKeys>(std::move(store), activity),
                      session.target().domain, {.create = false});
}

void gc(const Arguments& /*arguments*/, const Session& session) {
  Activity activity("collecting garbage", "key");
  const size_t removed = open_counting(session, session.open_existing_store(), activity).run_gc();
  activity.stop();
  print_line(std::to_string(removed));
}

void check(const Arguments& /*arguments*/, const Session& session) {
  Activity activity("checking", "key");
  const std::vector<Problem> problems =
      open_counting(session, session.open_store_to_read(), activity).check();
  activity.stop();
  for (const Problem& problem : problems) print_line(problem.object + ": " + problem.description);
  if (problems.empty()) return;
  throw Error("found " + counted(problems.size(), "problem"));
}

void backup(const Arguments& arguments, const Session& session) {
  const Activity activity("backing up");
  session.open_store_to_read()->backup(arguments["DIR"]);
}

}  // namespace

std::vector<Command> upkeep_commands() {
  return {
      {"gc",
       "Reclaim what is expired, erased or orphaned, and print how much that was",
       "tenure gc --domain shop",
       {},
       gc},
      {"check",
       "Verify ownership and references; exit with 3 if there are problems",
       "tenure check --domain shop",
       {},
       check},
      {"backup",
       "Copy the whole store, as it is at one instant, to a directory that opens as rocksdb:DIR",
       "tenure backup ./monday",
       {{Parameter::Kind::required, "DIR", "A new or empty directory"}},
       backup},
  };
}

}  // namespace tenure::cli
