// The commands that tidy, verify and copy a whole domain or store.

#include "command.h"
#include "output.h"
#include "session.h"

namespace tenure::cli {
namespace {

void gc(const Arguments& /*arguments*/, const Session& session) {
  print_line(std::to_string(session.open_domain(Access::change).run_gc()));
}

void check(const Arguments& /*arguments*/, const Session& session) {
  const std::vector<Problem> problems = session.open_domain(Access::read).check();
  for (const Problem& problem : problems) print_line(problem.object + ": " + problem.description);
  if (problems.empty()) return;
  throw Error("found " + std::to_string(problems.size()) +
              (problems.size() == 1 ? " problem" : " problems"));
}

void backup(const Arguments& arguments, const Session& session) {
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
