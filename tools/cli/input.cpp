#include "input.h"

#include <tenure/json.h>
#include <tenure/units.h>

#include <absl/strings/str_join.h>

#include <cerrno>
#include <charconv>
#include <cstdio>
#include <memory>
#include <system_error>

#include "json_limits.h"

namespace tenure::cli {
namespace {

using Kind = Parameter::Kind;

[[noreturn]] void throw_unreadable(const std::string& name) {
  const std::string cause = std::generic_category().message(errno);
  throw InvalidArgument("cannot read " + name + ": " + cause);
}

std::string read_all(std::FILE* file, const std::string& name, JsonLimits& limits) {
  constexpr size_t block_size = 65536;
  // One growing string would need up to three times the memory on the way to a refusal.
  std::vector<std::string> blocks;
  // No JSON holds a NUL, so there is no need for the rest of a binary file or a device.
  do {
    std::string& block = blocks.emplace_back(block_size, '\0');
    block.resize(std::fread(block.data(), 1, block.size(), file));
    limits.watch(block);
  } while (!blocks.back().empty() && blocks.back().find('\0') == std::string::npos);
  if (std::ferror(file) != 0) throw_unreadable(name);
  return absl::StrJoin(blocks, "");
}

std::string read_file(const std::string& path, JsonLimits& limits) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"),
                                                             std::fclose);
  if (!file) throw_unreadable(path);
  return read_all(file.get(), path, limits);
}

Value read_json_file(const std::string& path, const JsonOptions& options, size_t most_elements) {
  const std::string name = path == "-" ? "standard input" : path;
  JsonLimits limits(most_elements, options.typed);
  bool is_read = false;
  try {
    const std::string text = path == "-" ? read_all(stdin, name, limits) : read_file(path, limits);
    is_read = true;
    return from_json(text, options);
  } catch (const InvalidArgument& error) {
    if (!is_read) throw;  // It names the file already.
    throw InvalidArgument(name + ": " + error.what());
  } catch (const LimitExceeded& error) {
    throw LimitExceeded(name + ": " + error.what());
  }
}

}  // namespace

Parameter target_parameter() {
  return {Kind::required, "TARGET", "namespace/name[/key-or-index...], or a tenure:// URI"};
}

Parameter json_parameter() { return {Kind::flag, "--json", "Print one JSON document"}; }

bool wants_json(const Arguments& arguments) { return arguments.has("--json"); }

uint64_t read_number(const Arguments& arguments, const std::string& option, uint64_t least,
                     uint64_t most) {
  const std::string_view text = arguments[option];
  uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end() || number < least || number > most) {
    throw InvalidArgument(option + " needs a number from " + std::to_string(least) + " to " +
                          std::to_string(most));
  }
  return number;
}

std::vector<Parameter> with_value(std::vector<Parameter> parameters) {
  parameters.insert(
      parameters.end(),
      {{Kind::optional, "VALUE", "JSON, or - to read it from standard input"},
       {Kind::option, "--file", "Read the JSON from a file", "FILE"},
       {Kind::flag, "--typed", R"(Read tags such as {"$date": "2027-01-02"} as typed values)"}});
  return parameters;
}

Value read_value(const Arguments& arguments, size_t most_elements) {
  if (arguments.has("VALUE") == arguments.has("--file")) {
    throw InvalidArgument("give either a VALUE or --file");
  }
  const JsonOptions options{.typed = arguments.has("--typed")};
  if (arguments.has("--file")) return read_json_file(arguments["--file"], options, most_elements);
  const std::string& text = arguments["VALUE"];
  if (text == "-") return read_json_file(text, options, most_elements);
  try {
    return from_json(text, options);
  } catch (const InvalidArgument& error) {
    if (text.find_first_of("\"[{") != std::string::npos) throw;
    throw InvalidArgument(std::string(error.what()) + R"(; text needs JSON's quotes: '"tea"')");
  }
}

std::vector<Parameter> with_policy(std::vector<Parameter> parameters) {
  parameters.insert(
      parameters.end(),
      {{Kind::option, "--ttl", "Expire this long from now: 90s, 1h30m", "DURATION"},
       {Kind::option, "--sliding", "Expire this long after the last change", "DURATION"}});
  return parameters;
}

std::optional<Policy> read_policy(const Arguments& arguments) {
  if (arguments.has("--ttl") && arguments.has("--sliding")) {
    throw InvalidArgument("give either --ttl or --sliding");
  }
  if (arguments.has("--ttl")) return Policy::ttl(parse_duration(arguments["--ttl"]));
  if (arguments.has("--sliding")) return Policy::sliding(parse_duration(arguments["--sliding"]));
  return std::nullopt;
}

}  // namespace tenure::cli
