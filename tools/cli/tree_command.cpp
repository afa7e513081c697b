// tenure tree: an object with its owners, what it holds and what holds it.

#include "activity.h"
#include "command.h"
#include "input.h"
#include "picture.h"
#include "session.h"

namespace tenure::cli {
namespace {

constexpr size_t usual_referrers = 5;

size_t read_limit(const Arguments& arguments, const std::string& option, size_t usual) {
  if (!arguments.has(option)) return usual;
  return arguments[option] == "all" ? SIZE_MAX : read_number(arguments, option, 0, UINT32_MAX);
}

OutlineLimits read_limits(const Arguments& arguments) {
  const OutlineLimits usual;
  return {read_limit(arguments, "--depth", usual.depth),
          read_limit(arguments, "--width", usual.width),
          read_limit(arguments, "--entries", usual.entries)};
}

Picture take_picture(const Session& session, const OutlineLimits& limits,
                     const InspectOptions& options) {
  const Activity activity("reading");
  Picture picture{session.target()};
  const Uri& target = picture.target;
  const Domain domain = session.open_domain(Access::read);
  const Inspector inspector(domain, target.namespace_name, options);
  if (picture.is_of_namespace()) {
    picture.top = outline_names(inspector, domain.get_namespace(target.namespace_name).names(),
                                limits, picture.met);
    return picture;
  }
  std::optional<Description> top = inspector.describe(
      target.steps.empty() ? target.name : session.holder_of_target(domain).canonical_name());
  if (!top) session.throw_nothing_at_target();
  picture.owners = inspector.describe_owners(*top);
  picture.top = outline_object(inspector, std::move(*top), limits, picture.met);
  return picture;
}

void tree(const Arguments& arguments, const Session& session) {
  const OutlineLimits limits = read_limits(arguments);
  const InspectOptions options{read_limit(arguments, "--referrers", usual_referrers)};
  const Picture picture = take_picture(session, limits, options);
  wants_json(arguments) ? print_as_json(picture) : draw(picture, limits);
}

Parameter limit_parameter(const std::string& name, const std::string& what, size_t usual) {
  return {Parameter::Kind::option, name, what + "; " + std::to_string(usual) + " by default",
          "N|all"};
}

}  // namespace

Command tree_command() {
  const OutlineLimits usual;
  return {"tree",
          "Draw an object with its owners, aliases, sizes and time left",
          "tenure tree sessions/ada --depth 2",
          {{Parameter::Kind::required, "TARGET", "An object or a namespace"},
           limit_parameter("--depth", "Levels to show", usual.depth),
           limit_parameter("--width", "Entries to show of one container", usual.width),
           limit_parameter("--entries", "Entries to show in all", usual.entries),
           limit_parameter("--referrers", "Referrers to show of one container", usual_referrers),
           json_parameter()},
          tree};
}

}  // namespace tenure::cli
