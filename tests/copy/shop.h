#pragma once

// A domain with one of everything that a copy has to keep.

#include <gtest/gtest.h>
#include <tenure/tenure.h>

#include <string>

namespace tenure::test {

inline void fill_shop(const Domain& shop) {
  using namespace std::chrono_literals;
  const Namespace ns = shop.ensure_namespace("main");
  ns.set("ada", Map{{"cart", Array{"tea", Map{{"n", 2}}}}, {"tags", ValueSet{1, "a"}}},
         Policy::sliding(30min));
  ns.set("current", ns.dict("ada"));
  ns.set("cart", ns.dict("ada").list("cart"));
  ns.set("stock", Map{{"tea", Array{1, 2}}, {"none", Array{}}});
  ns.set("order", Array{ns.dict("stock").list("tea"), ref(ns.dict("ada"))});
  ns.set("{odd} *name", std::string("a\0b", 3), Policy::ttl(1h));
  ns.set("sale", Array{1}, Policy::until(shop.store()->now() + 2h));
  shop.ensure_namespace("empty", Policy::sliding(1min));
}

// Every name with its value, and what the value alone does not show.
inline std::string contents(const Domain& domain) {
  std::string text = to_string(domain.default_policy());
  for (const std::string& space : domain.namespaces()) {
    const Namespace ns = domain.get_namespace(space);
    text += "\n" + space + " " + to_string(ns.default_policy());
    for (const std::string& name : ns.names()) {
      const Object object = ns.object(name);
      text += "\n" + name + " " + object.canonical_name() + " " + to_json(object.snapshot()) + " " +
              std::to_string(static_cast<int>(object.policy().kind())) + " " +
              format_duration(object.policy().duration());
      for (const std::string& referrer : object.referrers()) text += " " + referrer;
    }
  }
  return text;
}

inline void expect_same(const Domain& original, const std::shared_ptr<Store>& store) {
  const Domain copy = Domain::open(store, original.name(), {.create = false});
  EXPECT_EQ(contents(copy), contents(original));
  EXPECT_EQ(copy.check(), std::vector<Problem>{});
}

inline void expect_incomplete(const std::shared_ptr<Store>& store) {
  EXPECT_EQ(Domain::list(*store), std::vector<std::string>{});
  try {
    Domain::open(store, "shop");
    ADD_FAILURE() << "it opened";
  } catch (const Unavailable& error) {
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "incomplete copy", error.what());
  }
}

}  // namespace tenure::test
