#include "picture.h"

#include <tenure/json.h>

#include <absl/strings/str_join.h>

#include <algorithm>

#include "output.h"
#include "progress.h"
#include "wording.h"

namespace tenure::cli {
namespace {

constexpr const char* fork = "├── ";
constexpr const char* last_fork = "└── ";
constexpr const char* trunk = "│   ";
constexpr const char* no_trunk = "    ";

std::string content_text(const Description& what) {
  std::string type(type_name(what.type));
  if (what.is_container()) return type + " of " + std::to_string(*what.size);
  if (what.value) return value_text(what);
  return what.size ? type + " of " + bytes_text(*what.size) : type;
}

std::string lifetime_text(const Description& what) {
  const std::string left =
      what.remaining_ttl ? ", " + duration_text(*what.remaining_ttl) + " left" : "";
  return "  [" + to_string(what.policy) + left + "]";
}

std::string referrers_text(const Description& what) {
  std::vector<std::string> names;
  names.reserve(what.referrers.size() + 1);
  for (const Uri& referrer : what.referrers) names.push_back(as_target(referrer));
  if (what.more_referrers > 0) names.push_back(std::to_string(what.more_referrers) + " more");
  return names.empty() ? "" : "  <- " + absl::StrJoin(names, ", ");
}

// An object that is drawn where it lives. A tree's lifetime is given once, at its root.
std::string object_text(const Description& what) {
  const bool is_root = what.is_object() && what.owner.empty();
  return content_text(what) + (is_root ? lifetime_text(what) : "") + referrers_text(what);
}

// `holder` has an empty description if it is a namespace.
std::string entry_text(const Branch& entry, const Description& holder) {
  const Description& what = entry.description;
  if (holder.type == Type::set) return content_text(what);
  const std::string key =
      holder.is_object() ? shortened(key_text(what.key)) : as_part(what.key.as<std::string>());
  if (entry.same_as) return key + ": the same as " + shortened(key_text(*entry.same_as));
  if (!what.is_reference) return key + ": " + object_text(what);
  return key + " " + reference_text(what) + ": " + content_text(what) +
         (what.root != holder.root ? lifetime_text(what) : "");
}

void draw_entries(const Branch& branch, const std::string& indent) {
  for (const Branch& entry : branch.entries) {
    const bool is_last = &entry == &branch.entries.back() && branch.left_out == 0;
    // A container that is not opened at all says so on its own line.
    const bool is_closed = entry.entries.empty() && entry.left_out > 0;
    print_line(indent + (is_last ? last_fork : fork) + entry_text(entry, branch.description) +
               (is_closed ? " ..." : ""));
    if (!is_closed) draw_entries(entry, indent + (is_last ? no_trunk : trunk));
  }
  if (branch.left_out > 0) {
    print_line(indent + last_fork + "... " + std::to_string(branch.left_out) + " more");
  }
}

bool is_in_list(const Description& what, const Picture& picture) {
  const auto owner = std::ranges::find(picture.owners, what.owner, &Description::canonical_name);
  return owner != picture.owners.end() && owner->type == Type::list;
}

// Draws the owners and the top, each under the one before. Returns the indent of the top's entries.
std::string draw_descent(const Picture& picture, size_t depth, LimitsMet& met) {
  const Description& top = picture.top.description;
  if (top.is_reference) print_line(as_target(picture.target) + " " + reference_text(top));
  std::optional<std::string> indent;
  const auto draw_step = [&](const std::string& text) {
    print_line(indent ? *indent + last_fork + text : text);
    indent = indent ? *indent + no_trunk : "";
  };
  const auto draw_object = [&](const Description& what) {
    const bool has_key = indent && !what.home.steps.empty();
    const auto key = [&](const std::string& step) {
      return is_in_list(what, picture) ? step : shortened(key_text(step));
    };
    draw_step((has_key ? key(what.home.steps.back()) : as_target(what.home)) + ": " +
              object_text(what));
  };
  std::span<const Description> owners = picture.owners;
  depth = std::min<size_t>(depth, Value::max_depth);
  if (owners.size() > 1 && owners.size() - 1 > depth) {
    draw_object(owners.front());
    draw_step("... " + counted(owners.size() - 1 - depth, "more owner"));
    owners = owners.last(depth);
    (depth == Value::max_depth ? met.nesting : met.depth) = true;
  }
  for (const Description& owner : owners) draw_object(owner);
  draw_object(top);
  return *indent;
}

void explain(const LimitsMet& met, const OutlineLimits& limits) {
  if (met.nesting) {
    print_line("(... is over " + std::to_string(Value::max_depth) +
               " levels away; give a TARGET nearer to it)");
  }
  std::vector<std::string> flags;
  if (met.depth) flags.push_back("--depth " + std::to_string(limits.depth));
  if (met.width) flags.push_back("--width " + std::to_string(limits.width));
  if (met.entries) flags.push_back("--entries " + std::to_string(limits.entries));
  if (flags.empty()) return;
  print_line("(... is left out by " + absl::StrJoin(flags, ", ") +
             "; give a larger number, or all)");
}

Map fields_of(const Description& what, std::string_view key_name) {
  Map fields = description_json(what, key_name);
  Array referrers;
  for (const Uri& referrer : what.referrers) referrers.push_back(as_target(referrer));
  fields.insert_or_assign("referrers", std::move(referrers));
  fields.insert_or_assign("more_referrers", what.more_referrers);
  return fields;
}

// As text, since with its lists of entries the deepest tree is deeper than a Value can be.
void append_json(std::string& json, const Branch& branch, Map fields) {
  fields.insert_or_assign("left_out", branch.left_out);
  if (branch.same_as) fields.insert_or_assign("same_as", *branch.same_as);
  json += to_json(fields);
  json.pop_back();
  json += R"(,"entries":[)";
  for (const Branch& entry : branch.entries) {
    if (&entry != &branch.entries.front()) json += ',';
    append_json(json, entry,
                fields_of(entry.description, branch.description.is_object() ? "key" : "name"));
  }
  json += "]}";
}

}  // namespace

void draw(const Picture& picture, const OutlineLimits& limits) {
  LimitsMet met = picture.met;
  const Branch& top = picture.top;
  if (picture.is_of_namespace()) {
    print_line(picture.target.namespace_name + ": namespace of " +
               std::to_string(top.entries.size() + top.left_out));
    draw_entries(top, "");
  } else {
    draw_entries(top, draw_descent(picture, limits.depth, met));
  }
  explain(met, limits);
}

void print_as_json(const Picture& picture) {
  const Branch& top = picture.top;
  Map fields{{"name", picture.target.namespace_name},
             {"type", "namespace"},
             {"size", top.entries.size() + top.left_out}};
  if (!picture.is_of_namespace()) {
    fields = fields_of(top.description, "name");
    Array owners;
    for (const Description& owner : picture.owners) owners.push_back(fields_of(owner, "name"));
    fields.insert_or_assign("owners", std::move(owners));
  }
  std::string json;
  append_json(json, top, std::move(fields));
  print_line(json);
}

}  // namespace tenure::cli
