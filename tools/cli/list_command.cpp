// tenure ls: the namespaces, the names in one, or a container's entries.

#include <tenure/inspect.h>

#include <filesystem>

#include "activity.h"
#include "command.h"
#include "input.h"
#include "output.h"
#include "session.h"
#include "text_table.h"
#include "wording.h"

namespace tenure::cli {
namespace {

using Align = TextTable::Align;

constexpr const char* long_flag = "-l,--long";

[[noreturn]] void refuse_scalar(Type type) {
  throw TypeError("ls lists a namespace or a container; use get for a value of type " +
                  std::string(type_name(type)));
}

// A container's keys, elements or members.
template <class Visit>
void for_each_item(const Value& container, const Visit& visit) {
  if (container.type() == Type::dict) {
    for (const Value& key : container.as<Dict>().keys()) visit(key);
  } else if (container.type() == Type::list) {
    for (const Value& element : container.as<List>().snapshot()) visit(element);
  } else if (container.type() == Type::set) {
    for (const Value& member : container.as<Set>().snapshot()) visit(member);
  } else {
    refuse_scalar(container.type());
  }
}

// Prints rows as they come if they are JSON. A table has to see them all first.
class Listing {
 public:
  explicit Listing(const Arguments& arguments) : is_json_(wants_json(arguments)) {}

  bool is_json() const { return is_json_; }

  void add_json(const Value& row) {
    before_output();
    is_json_ ? array_.add(row) : print_json(row);
  }

  void add_name(const std::string& name) {
    if (is_json_) return add_json(name);
    before_output();
    print_line(as_part(name));
  }

  void start_table(const std::vector<TextTable::Column>& columns) {
    if (!is_json_) table_.emplace(columns);
  }

  void add_cells(const std::vector<std::string>& cells) {
    activity_.count();
    table_->add(cells);
  }

  void finish() {
    activity_.stop();
    if (is_json_) array_.finish();
    if (table_) table_->print();
  }

 private:
  void before_output() {
    activity_.count();
    if (!goes_to_file_) activity_.stop();
  }

  static bool output_is_file() {
    std::error_code ignored;
    return std::filesystem::is_regular_file("/dev/stdout", ignored);
  }

  bool is_json_;
  bool goes_to_file_ = output_is_file();  // Anything else may reach the terminal.
  Activity activity_{"listing", "row"};
  JsonArray array_;
  std::optional<TextTable> table_;
};

void list_briefly(const Session& session, Listing& listing) {
  const Uri& target = session.target();
  const Domain domain = session.open_domain(Access::read);
  if (!target.name.empty()) {
    return for_each_item(domain.at(target).get(),
                         [&](const Value& item) { listing.add_json(item); });
  }
  const std::vector<std::string> names = target.namespace_name.empty()
                                             ? domain.namespaces()
                                             : domain.get_namespace(target.namespace_name).names();
  for (const std::string& name : names) listing.add_name(name);
}

void list_namespaces(const Domain& domain, Listing& listing) {
  listing.start_table({{"NAMESPACE"}, {"NAMES", Align::right}, {"DEFAULT POLICY"}});
  for (const auto& [name, policy, size] : describe_namespaces(domain)) {
    if (listing.is_json()) {
      listing.add_json(Map{{"name", name}, {"size", size}, {"default_policy", to_string(policy)}});
    } else {
      listing.add_cells({name, std::to_string(size), to_string(policy)});
    }
  }
}

std::string size_text(const Description& row) {
  if (!row.size) return "";
  return row.is_container() ? std::to_string(*row.size) : bytes_text(*row.size);
}

// What the rows' first column holds.
enum class Rows : uint8_t { names, entries };

Inspector::Visit start_rows(Listing& listing, Rows rows) {
  const bool are_names = rows == Rows::names;
  listing.start_table({{are_names ? "NAME" : "KEY"},
                       {"TYPE"},
                       {"SIZE", Align::right},
                       {"POLICY"},
                       {"LEFT", Align::right},
                       {"UPDATED"},
                       {"VALUE"}});
  return [&listing, are_names](const Description& row) {
    if (listing.is_json())
      return listing.add_json(description_json(row, are_names ? "name" : "key"));
    listing.add_cells({are_names ? as_part(row.key.as<std::string>()) : key_text(row.key),
                       std::string(type_name(row.type)), size_text(row), to_string(row.policy),
                       row.remaining_ttl ? duration_text(*row.remaining_ttl) : "",
                       row.is_object() ? time_text(row.updated_at) : "",
                       row.is_reference ? reference_text(row) : value_text(row)});
  };
}

void list_at_length(const Session& session, Listing& listing) {
  const Uri& target = session.target();
  const Domain domain = session.open_domain(Access::read);
  if (target.namespace_name.empty()) return list_namespaces(domain, listing);
  const Inspector inspector(domain, target.namespace_name);
  if (target.name.empty()) {
    return inspector.describe_each(domain.get_namespace(target.namespace_name).names(),
                                   start_rows(listing, Rows::names));
  }
  std::string name = target.name;
  if (!target.steps.empty()) {
    const Value element = domain.at(target).get();
    if (element.is_scalar()) refuse_scalar(element.type());
    name = domain.at(target).object().canonical_name();
  }
  const std::optional<Description> object = inspector.describe(name);
  if (!object) session.throw_nothing_at_target();
  if (!object->is_container()) return start_rows(listing, Rows::names)(*object);
  inspector.describe_entries(*object, SIZE_MAX, start_rows(listing, Rows::entries));
}

void ls(const Arguments& arguments, const Session& session) {
  Listing listing(arguments);
  arguments.has(long_flag) ? list_at_length(session, listing) : list_briefly(session, listing);
  listing.finish();
}

}  // namespace

Command list_command() {
  using Kind = Parameter::Kind;
  return {"ls",
          "List the namespaces, the names in one, or what a container holds",
          "tenure ls -l sessions",
          {{Kind::optional, "TARGET", "A namespace or a container"},
           {Kind::flag, long_flag, "Print a table with types, sizes, lifetimes and aliases"},
           json_parameter()},
          ls};
}

}  // namespace tenure::cli
