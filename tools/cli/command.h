#pragma once

// How a command describes itself. Only command_line.cpp knows the library that parses arguments.

#include <cstdint>
#include <exception>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace tenure::cli {

class Session;

struct Parameter {
  enum class Kind : uint8_t { required, optional, option, flag };

  Kind kind;
  std::string name;  // "TARGET" for the two positional kinds, "--ttl" for the others.
  std::string help;
  std::string value_name = {};  // What the help calls an option's value: "DURATION".
};

// What was given on the command line, by the parameter's name. A flag's text is empty.
class Arguments {
 public:
  void add(const std::string& name, const std::string& text) { given_[name] = text; }

  bool has(const std::string& name) const { return given_.contains(name); }
  // For a parameter that is required, or that has() found.
  const std::string& operator[](const std::string& name) const { return given_.at(name); }

  // The words after "--", untouched, for a command that runs a program.
  void set_program(std::vector<std::string> words) { program_ = std::move(words); }
  const std::vector<std::string>& program() const { return program_; }

 private:
  std::map<std::string, std::string> given_;
  std::vector<std::string> program_;
};

struct Command {
  std::string name;
  std::string summary;
  std::string example;
  std::vector<Parameter> parameters;
  // Fails by throwing a tenure::Error, whose class decides the exit status.
  void (*run)(const Arguments& arguments, const Session& session);
  bool runs_program = false;
};

// Ends the run with the status of a program that a command ran, and with no message.
struct ProgramFailed : std::exception {
  explicit ProgramFailed(int exit_status) : status(exit_status) {}

  int status;
};

// set, alias, get, del, push, pop and incr.
std::vector<Command> value_commands();
// ttl, expire and persist.
std::vector<Command> lifetime_commands();
Command list_command();
Command tree_command();
Command stats_command();
Command defaults_command();
// gc, check and backup.
std::vector<Command> upkeep_commands();
// export and import.
std::vector<Command> export_commands();
Command copy_command();
Command discard_copy_command();
Command lock_command();
Command serve_command();

struct Invocation {
  Command command;
  Arguments arguments;  // The global options too.
};

// None if the help or the version was asked for, which it prints. Throws InvalidArgument.
std::optional<Invocation> parse_command_line(int argc, const char* const* argv,
                                             const std::vector<Command>& commands);

}  // namespace tenure::cli
