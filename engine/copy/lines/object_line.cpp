#include "copy/lines/object_line.h"

#include "copy/lines/scalars.h"
#include "copy/lines/words.h"
#include "layout/head.h"
#include "layout/names.h"
#include "layout/text.h"
#include "values/element.h"
#include "values/quote.h"

namespace tenure::engine::lines {
namespace {

const std::string& take_name(Fields& fields) {
  const std::string& name = fields.take_text(key::name);
  check_object_name(name);
  return name;
}

Policy take_lifetime(ObjectLine& line, Fields& fields) {
  const Policy policy = take_policy(fields, key::policy);
  line.policy = policy;
  line.deadline = fields.take_deadline();
  const bool expires = policy != Policy::permanent();
  if (expires == (line.deadline >= 0)) return policy;
  throw InvalidArgument(cat("the policy ", encode_policy(policy),
                            expires ? " needs" : " cannot have", " the field \"", key::expires_at,
                            "\""));
}

void take_times(ObjectLine& line, Fields& fields) {
  line.created = fields.take_integer(key::created_at);
  if (fields.has(key::updated_at)) line.updated = fields.take_integer(key::updated_at);
}

void take_place(ObjectLine& line, Fields& fields) {
  line.owner = fields.take_id(key::owner);
  line.tree = fields.take_id(key::root_id);
  line.deadline = fields.take_deadline();
  const std::string& root = fields.take_text(key::root);
  if (root != line.tree) check_object_name(root);
  const int64_t depth = fields.take_integer(key::depth);
  line.head = member_head(line.tree, std::in_range<int>(depth) ? static_cast<int>(depth) : 0, root);
  if (Head::parse(line.head).kind != Head::Kind::member) {
    throw InvalidArgument(cat("an owned container cannot be at depth ", depth));
  }
}

ObjectLine parse_scalar(Fields& fields) {
  ObjectLine line{take_name(fields)};
  line.head = scalar_head(take_lifetime(line, fields));
  take_times(line, fields);
  line.value = encode_scalar(scalar_from_json(fields.take(key::value)));
  return line;
}

ObjectLine parse_alias(Fields& fields) {
  ObjectLine line{take_name(fields)};
  line.target = fields.take_id(key::target);
  line.deadline = fields.take_deadline();
  // It keeps the name until linking finds the target's root.
  line.head = alias_head(line.target, line.target);
  return line;
}

ObjectLine parse_lease(Fields& fields) {
  ObjectLine line{.name = "", .head = std::string(lease_head)};
  const Policy policy = take_lifetime(line, fields);
  if (policy.kind() != Policy::Kind::leased)
    throw InvalidArgument("a lease's policy is leased:NUMBER");
  line.name = lease_name(policy);
  return line;
}

ObjectLine parse_elements(Fields& fields) {
  const std::string& id = fields.take_id(key::id);
  return {.name = fields.has(key::name) ? take_name(fields) : id,
          .id = id,
          .elements = Elements::from_json(type_of_id(id), fields.take(key::value))};
}

ObjectLine parse_container(std::string_view line_kind, Fields& fields) {
  if (const std::string& id = fields.take_id(key::id); type_name(type_of_id(id)) != line_kind) {
    throw InvalidArgument(cat("the id of a ", line_kind, " starts with ~", line_kind.substr(0, 1)));
  }
  ObjectLine line = parse_elements(fields);
  take_times(line, fields);
  if (is_anonymous(line.name) && fields.has(key::owner)) {
    take_place(line, fields);
  } else {
    line.head = root_head(line.id, take_lifetime(line, fields));
  }
  return line;
}

}  // namespace

Policy take_policy(Fields& fields, std::string_view name) {
  const std::string& text = fields.take_text(name);
  if (const std::optional<Policy> policy = decode_policy(text)) return *policy;
  throw InvalidArgument(cat(quote_start(text),
                            " is not a policy: permanent, ttl:MS or sliding:MS of up to 100 years, "
                            "until:TIME, or leased:NUMBER"));
}

ObjectLine ObjectLine::parse(std::string_view line_kind, Fields& fields) {
  if (line_kind == kind::scalar) return parse_scalar(fields);
  if (line_kind == kind::alias) return parse_alias(fields);
  if (line_kind == kind::lease) return parse_lease(fields);
  if (line_kind == kind::more) return parse_elements(fields);
  for (const Type type : {Type::list, Type::dict, Type::set}) {
    if (line_kind == type_name(type)) return parse_container(line_kind, fields);
  }
  throw InvalidArgument(cat("a line of the kind ", quote_start(line_kind), " cannot be here"));
}

}  // namespace tenure::engine::lines
