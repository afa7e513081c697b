// lifetime_client URL: stores objects and takes a lock, each for ten minutes. Then it prints how
// many minutes its clock is ahead of the server's, and how many it sees left on each object.

#include <tenure/tenure.h>

#include <iostream>

int main(int argc, char** argv) {
  using namespace std::chrono;
  if (argc != 2) return 2;
  const tenure::Domain domain = tenure::Domain::open(argv[1], "shop");
  const tenure::Namespace ns = domain.ensure_namespace("main");
  const tenure::Value tree = tenure::from_json("[[1], [2]]");
  ns.set("scalar", 1, tenure::Policy::ttl(10min));
  ns.set("tree", tree, tenure::Policy::ttl(10min));
  ns.set("sliding", tree, tenure::Policy::sliding(10min));
  tenure::Lock lock = ns.lock("job", {.ttl = 10min});
  domain.run_gc();
  std::cout << round<minutes>(system_clock::now() - domain.store()->now()).count();
  for (const char* name : {"scalar", "tree", "sliding"}) {
    std::cout << ' ' << round<minutes>(ns.object(name).remaining_ttl().value_or(0ms)).count();
  }
  return !lock.lost() && lock.unlock() ? 0 : 1;
}
