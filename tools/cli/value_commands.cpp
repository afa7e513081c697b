// The commands that read and change values.

#include <tenure/table.h>

#include <charconv>

#include "command.h"
#include "input.h"
#include "json_limits.h"
#include "output.h"
#include "session.h"

namespace tenure::cli {
namespace {

using Kind = Parameter::Kind;

void set(const Arguments& arguments, const Session& session) {
  const std::optional<Policy> policy = read_policy(arguments);
  const Value value =
      read_value(arguments, session.target().steps.empty() ? JsonLimits::elements_in_an_assignment
                                                           : JsonLimits::elements_in_a_change);
  session.open_target(Access::create).set(value, policy);
}

void alias(const Arguments& arguments, const Session& session) {
  const Uri name = Uri::parse(arguments["NAMESPACE/NAME"]);
  const Uri& target = session.target();
  if (name.name.empty() || !name.steps.empty()) {
    throw InvalidArgument("an alias is NAMESPACE/NAME, which " + arguments["NAMESPACE/NAME"] +
                          " is not");
  }
  if (name.namespace_name != target.namespace_name ||
      (!name.domain.empty() && name.domain != target.domain)) {
    throw InvalidArgument("an alias must be in the same domain and namespace as its target");
  }
  if (target.name.empty()) throw InvalidArgument("an alias cannot refer to a namespace");
  const Domain domain = session.open_domain(Access::change);
  const Value container = domain.at(target).get();
  if (container.is_scalar()) {
    throw TypeError("an alias refers to a container, but " + target.to_string() + " has the type " +
                    std::string(type_name(container.type())));
  }
  domain.get_namespace(name.namespace_name).set(name.name, container);
}

void get(const Arguments& arguments, const Session& session) {
  const Value stored = session.open_target(Access::read).snapshot();
  print_json(arguments.has("--stored") ? stored : with_tables_expanded(stored));
}

void del(const Arguments& /*arguments*/, const Session& session) {
  if (!session.open_target(Access::change).erase()) session.throw_nothing_at_target();
}

void push(const Arguments& arguments, const Session& session) {
  const Value value = read_value(arguments, JsonLimits::elements_in_a_change);
  if (arguments.has("--front")) {
    session.open_target(Access::change).push_front(value);
  } else {
    session.open_target(Access::change).push_back(value);
  }
}

void pop(const Arguments& arguments, const Session& session) {
  const std::optional<Value> element = arguments.has("--front")
                                           ? session.open_target(Access::change).pop_front()
                                           : session.open_target(Access::change).pop_back();
  if (!element) throw NotFound("the list " + session.target().to_string() + " is empty");
  print_json(*element);
}

int64_t parse_amount(const std::string& text) {
  int64_t amount = 0;
  const char* end = text.data() + text.size();
  const bool has_plus = text.starts_with('+') && !text.starts_with("+-");
  const auto [stop, error] = std::from_chars(text.data() + (has_plus ? 1 : 0), end, amount);
  if (error != std::errc() || stop != end) throw InvalidArgument(text + " is not a 64-bit integer");
  return amount;
}

void incr(const Arguments& arguments, const Session& session) {
  const int64_t amount = arguments.has("AMOUNT") ? parse_amount(arguments["AMOUNT"]) : 1;
  const std::optional<Policy> policy = read_policy(arguments);
  print_json(session.open_target(Access::create).increment(amount, policy));
}

}  // namespace

std::vector<Command> value_commands() {
  const Parameter target = target_parameter();
  const Parameter front{Kind::flag, "--front", "Use the front of the list, not its end"};
  return {
      {"set", "Store a value under a name, a dict's key or a list's index",
       R"(tenure set sessions/ada '{"cart": ["tea"]}' --sliding 30m)",
       with_policy(with_value({target})), set},
      {"alias",
       "Give a container another name in its namespace",
       "tenure alias sessions/cart sessions/ada/cart",
       {{Kind::required, "NAMESPACE/NAME", "The new name"}, target},
       alias},
      {"get",
       "Print a value as JSON",
       "tenure get sessions/ada/cart",
       {target, {Kind::flag, "--stored", "Print a table as it is stored, for set --typed"}},
       get},
      {"del", "Delete an object or an element", "tenure del sessions/ada", {target}, del},
      {"push", "Add an element to the end of a list", R"(tenure push sessions/ada/cart '"milk"')",
       with_value({target, front}), push},
      {"pop",
       "Remove the last element of a list and print it",
       "tenure pop jobs/queue --front",
       {target, front},
       pop},
      {"incr", "Add to an integer and print it; a missing one starts at 0, with the given lifetime",
       "tenure incr limits/ada --ttl 1m",
       with_policy({target, {Kind::optional, "AMOUNT", "What to add; 1 by default"}}), incr},
  };
}

}  // namespace tenure::cli
