#include "script.h"

#include <random>
#include <string>

namespace tenure::test {
namespace {

using namespace std::chrono_literals;

// Every value carries its step's number, so no two writes store the same. Only permanent trees
// ("doc") receive rows from elsewhere: between trees that expire ("temp"), the exact deadlines
// would choose a shared row's next owner.
class Step {
 public:
  Step(const Namespace& ns, uint32_t seed, int number)
      : ns_(ns), number_(number), random_((uint64_t{seed} << 32U) + number) {}

  // Returns whether it set something to expire.
  bool take() {
    const int kind = below(100);
    if (kind < 25) {
      assign();
    } else if (kind < 60) {
      change();
    } else if (kind < 85) {
      share();
    } else if (kind < 95) {
      let_go();
    } else {
      ns_.object(name("temp")).set_policy(Policy::ttl(1ms));
      return true;
    }
    return false;
  }

 private:
  int below(int limit) { return static_cast<int>(random_() % static_cast<uint64_t>(limit)); }
  std::string name(const char* kind) { return kind + std::to_string(below(2)); }
  std::string any_tree() { return name(below(2) == 0 ? "doc" : "temp"); }
  List rows_of(const std::string& tree) const { return ns_.dict(tree).list("rows"); }
  Policy expiring() { return below(2) == 0 ? Policy::ttl(9h) : Policy::sliding(8h); }

  Value row() const { return Map{{"step", number_}, {"tags", ValueSet{"new", number_}}}; }

  Value tree() const {
    const Value twin = Value::shared(Array{number_, "twin"});
    return Map{{"rows", Array{row(), "text", number_}}, {"left", twin}, {"right", twin}};
  }

  // The largest is written in several pieces.
  Value table() {
    const int rows = below(100) == 0 ? 3200 : 1 + below(120);
    return Array(std::vector<Value>(rows, Array{number_, "cell"}));
  }

  void assign() {
    const int kind = below(20);
    if (kind < 4) return ns_.set(name("doc"), tree());
    if (kind < 10) {
      const std::string target = name("temp");
      return ns_.set(target, tree(), expiring());
    }
    if (kind < 11) return ns_.set("table", table(), Policy::sliding(8h));
    if (kind < 12) return ns_.set_many({{"table", row()}, {"latest", number_}});
    // These fill the journal.
    ns_.set("blob", Bytes{std::to_string(number_) + std::string(below(60'000), 'x')});
  }

  void change() {
    const Dict tree = ns_.dict(any_tree());
    switch (below(8)) {
      case 0:
        return tree.merge(Map{{"left", row()}, {"step", number_}});
      case 1:
        return tree.list("rows").set(-1, row());
      case 2:
        return tree.list("rows").insert(1, row());
      case 3:
        tree.list("rows").dict(0).set_of("tags").insert(number_);
        return;
      case 4:
        tree.increment("count");
        return;
      case 5:
        ns_.increment("total");
        return;
      default:
        tree.list("rows").push_front(row());
    }
  }

  void share() {
    const std::string source = any_tree();
    const std::string doc = name("doc");
    switch (below(7)) {
      case 0:
        return ns_.set("alias of a tree", ns_.dict(source));
      case 1:
      case 2:
        return ns_.set(name("alias"), rows_of(source).dict(0));
      case 3:
        return ns_.dict(doc).set("favourite", ref(rows_of(source).dict(0)));
      case 4:
        return ns_.object(name("alias")).take_ownership();
      default:
        rows_of(source).move_to(rows_of(doc));
    }
  }

  void let_go() {
    const int kind = below(6);
    if (kind < 2) {
      rows_of(any_tree()).pop_front();
    } else if (kind < 3) {
      ns_.erase(any_tree());
    } else {
      ns_.erase(kind < 4 ? name("alias") : "alias of a tree");
    }
  }

  const Namespace& ns_;
  const int number_;
  std::mt19937_64 random_;
};

}  // namespace

bool Script::take_step(int number) const try {
  if (Step(ns_, seed_, number).take()) let_a_moment_pass_();
  return true;
} catch (const NotFound&) {
  return false;
} catch (const TypeError&) {
  return false;
} catch (const InvalidArgument&) {
  return false;
} catch (const ObjectReferenced&) {
  return false;
} catch (const LifecycleError&) {
  return false;
}

Map state_of(const Namespace& ns) {
  Map state;
  for (const std::string& name : ns.names()) {
    const Object object = ns.object(name);
    const auto referrers = static_cast<int64_t>(object.referrers().size());
    state.insert_or_assign(name, Array{object.is_reference(), referrers, to_string(object.policy()),
                                       object.snapshot()});
  }
  return state;
}

}  // namespace tenure::test
