#include <tenure/error.h>

#include <CLI/CLI.hpp>

#include <algorithm>
#include <span>

#include "command.h"

namespace tenure::cli {
namespace {

using Kind = Parameter::Kind;

constexpr const char* overview =
    R"(A TARGET is namespace/name[/key-or-index...], or tenure://domain/namespace/name[/...].
Exit status: 0 done, 1 not found, 2 bad usage or input, 3 any other failure.

Example:
tenure set sessions/ada '{"cart": ["tea"]}' --sliding 30m
tenure get sessions/ada/cart)";

void declare(CLI::App& app, const Parameter& parameter, Arguments& arguments) {
  if (parameter.kind == Kind::flag) {
    const auto add = [&arguments, name = parameter.name] { arguments.add(name, ""); };
    app.add_flag_callback(parameter.name, add, parameter.help);
    return;
  }
  const auto add = [&arguments, name = parameter.name](const CLI::results_t& texts) {
    arguments.add(name, texts.front());
    return true;
  };
  app.add_option(parameter.name, CLI::callback_t(add), parameter.help)
      ->type_name(parameter.value_name)
      ->required(parameter.kind == Kind::required);
}

// CLI11 would list every argument that is left over, and one may be a URL with a password.
void refuse_left_over(const CLI::App& app) {
  for (const std::string& word : app.remaining(true)) {
    if (word == "--") continue;
    const std::string shown = word.substr(0, word.find_first_of("=:"));
    throw CLI::ValidationError("unexpected argument " + shown + (shown == word ? "" : "..."));
  }
}

// How many of the words are tenure's own. The rest are "--" and a program's, which CLI11 must not
// interpret.
int count_own_words(std::span<const char* const> words, const std::vector<Command>& commands) {
  size_t at = 1;
  while (at < words.size() && words[at][0] == '-') {
    const std::string_view option = words[at];
    at += option == "--url" || option == "--config" || option == "--domain" ? 2U : 1U;
  }
  const auto takes_the_rest = [&](const Command& command) {
    return command.runs_program && at < words.size() && command.name == words[at];
  };
  if (std::ranges::none_of(commands, takes_the_rest)) return static_cast<int>(words.size());
  return static_cast<int>(std::find(words.begin(), words.end(), std::string_view("--")) -
                          words.begin());
}

}  // namespace

std::optional<Invocation> parse_command_line(int argc, const char* const* argv,
                                             const std::vector<Command>& commands) {
  Arguments arguments;
  CLI::App app("Shared, typed, live objects with lifetimes.", "tenure");
  app.set_version_flag("--version", "tenure " TENURE_VERSION);
  app.require_subcommand(0, 1)->fallthrough()->allow_extras()->footer(overview);
  declare(app,
          {Kind::option, "--url",
           "The store. Else TENURE_URL, else ./tenure.toml's, else rocksdb:./tenure-data", "URL"},
          arguments);
  declare(app,
          {Kind::option, "--config",
           "A file in place of ./tenure.toml. Its URL wins over TENURE_URL", "FILE"},
          arguments);
  declare(app, {Kind::option, "--domain", "The domain. Else the file's, else default", "NAME"},
          arguments);
  for (const Command& command : commands) {
    CLI::App* parser = app.add_subcommand(command.name, command.summary);
    parser->footer("Example:\n" + command.example);
    for (const Parameter& parameter : command.parameters) declare(*parser, parameter, arguments);
  }

  const int own_words = count_own_words({argv, static_cast<size_t>(argc)}, commands);
  if (own_words < argc) arguments.set_program({argv + own_words + 1, argv + argc});
  try {
    app.parse(own_words, argv);
    refuse_left_over(app);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    const auto chosen = app.get_subcommands();
    throw InvalidArgument(std::string(error.what()) + "; see tenure " +
                          (chosen.empty() ? "" : chosen.front()->get_name() + " ") + "--help");
  }
  for (const Command& command : commands) {
    if (app.got_subcommand(command.name)) return Invocation{command, std::move(arguments)};
  }
  throw InvalidArgument("a command is needed; see tenure --help");
}

}  // namespace tenure::cli
