// tenure defaults: the stored default policies, whatever the configuration file says.

#include <algorithm>

#include "command.h"
#include "input.h"
#include "output.h"
#include "session.h"
#include "text_table.h"

namespace tenure::cli {
namespace {

struct Default {
  std::string scope;  // "domain" or "namespace".
  std::string name;
  Policy stored;
  std::optional<Policy> configured;

  bool disagrees() const { return configured && *configured != stored; }
};

Default default_of(const Session& session, const Domain& domain) {
  return {"domain", domain.name(), domain.default_policy(), session.configured_default("")};
}

Default default_of(const Session& session, const Namespace& space) {
  return {"namespace", space.name(), space.default_policy(),
          session.configured_default(space.name())};
}

std::vector<Default> read_defaults(const Session& session) {
  const Domain domain = session.open_domain(Access::read);
  const std::string& only = session.target().namespace_name;
  if (!only.empty()) return {default_of(session, domain.get_namespace(only))};
  std::vector<Default> defaults{default_of(session, domain)};
  for (const std::string& name : domain.namespaces()) {
    if (const auto space = domain.find_namespace(name))
      defaults.push_back(default_of(session, *space));
  }
  return defaults;
}

void print_as_json(const std::vector<Default>& defaults) {
  JsonArray array;
  for (const Default& one : defaults) {
    array.add(Map{{"scope", one.scope},
                  {"name", one.name},
                  {"default_policy", to_string(one.stored)},
                  {"configured", one.configured ? Value(to_string(*one.configured)) : Value()}});
  }
  array.finish();
}

void print_table(const std::vector<Default>& defaults) {
  const bool any_disagrees = std::ranges::any_of(defaults, &Default::disagrees);
  TextTable table(
      {{"SCOPE"}, {"NAME"}, {"DEFAULT POLICY"}, {any_disagrees ? "THE FILE SAYS" : ""}});
  for (const Default& one : defaults) {
    table.add({one.scope, one.name, to_string(one.stored),
               one.disagrees() ? to_string(*one.configured) : ""});
  }
  table.print();
}

// Only a domain that is created is held to the file's default.
Domain open_or_create(const Session& session) {
  try {
    return session.open_domain(Access::change);
  } catch (const NotFound&) {
    return session.open_domain(Access::create);
  }
}

Default set_default(const Session& session, const Policy& policy) {
  const Domain domain = open_or_create(session);
  const std::string& name = session.target().namespace_name;
  if (name.empty()) {
    domain.set_default_policy(policy);
    return default_of(session, domain);
  }
  const std::optional<Namespace> existing = domain.find_namespace(name);
  if (existing) existing->set_default_policy(policy);
  return default_of(session, existing ? *existing : domain.ensure_namespace(name, policy));
}

std::optional<Policy> read_new_default(const Arguments& arguments) {
  const std::optional<Policy> policy = read_policy(arguments);
  if (!arguments.has("--permanent")) return policy;
  if (policy) throw InvalidArgument("give one of --ttl, --sliding and --permanent");
  return Policy::permanent();
}

void defaults(const Arguments& arguments, const Session& session) {
  if (!session.target().name.empty()) {
    throw InvalidArgument(
        "only a domain or a namespace has a default; for an object see tenure expire");
  }
  const std::optional<Policy> policy = read_new_default(arguments);
  const std::vector<Default> rows =
      policy ? std::vector{set_default(session, *policy)} : read_defaults(session);
  wants_json(arguments) ? print_as_json(rows) : print_table(rows);
  if (policy && rows.front().disagrees()) {
    print_message("change the configuration file too: a program that opens with it is refused");
  }
}

}  // namespace

Command defaults_command() {
  using Kind = Parameter::Kind;
  return {
      "defaults",
      "Show the default policies, or set the domain's or a namespace's",
      "tenure defaults sessions --sliding 30m",
      {{Kind::optional, "TARGET",
        "A namespace. Else the domain, whose default new namespaces take"},
       {Kind::option, "--ttl", "New names expire this long after they are assigned", "DURATION"},
       {Kind::option, "--sliding", "New names expire this long after their last change",
        "DURATION"},
       {Kind::flag, "--permanent", "New names do not expire"},
       json_parameter()},
      defaults};
}

}  // namespace tenure::cli
