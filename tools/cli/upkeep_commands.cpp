// The commands that tidy, verify and copy a whole domain or store.

#include "activity.h"
#include "command.h"
#include "output.h"
#include "progress.h"
#include "session.h"

namespace tenure::cli {
namespace {

void gc(const Arguments& /*arguments*/, const Session& session) {
  Activity activity("collecting garbage");
  const size_t removed = session.open_domain(Access::change).run_gc();
  activity.stop();
  print_line(std::to_string(removed));
}

void check(const Arguments& /*arguments*/, const Session& session) {
  Activity activity("checking");
  const std::vector<Problem> problems = session.open_domain(Access::read).check();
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
