// The commands that tidy and verify a whole domain.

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
  };
}

}  // namespace tenure::cli
