// tenure export and import: a domain to and from JSON Lines.

#include <tenure/json_lines.h>

#include <unistd.h>

#include <array>
#include <istream>
#include <ostream>

#include "command.h"
#include "file_streams.h"
#include "output.h"
#include "progress.h"
#include "session.h"

namespace tenure::cli {
namespace {

std::string file_of(const Arguments& arguments) {
  if (!arguments.has("FILE")) return "-";
  if (arguments["FILE"].empty()) throw InvalidArgument("the name of the FILE is empty");
  return arguments["FILE"];
}

std::string summary(const std::string& domain, uint64_t namespaces, uint64_t names) {
  return "the domain " + domain + ": " + counted(namespaces, "namespace") + ", " +
         counted(names, "name");
}

ExportResult export_with_progress(const Session& session, const std::string& path) {
  const std::shared_ptr<Store> store = session.open_store_to_read();
  catch_interruptions();
  OutputFile file(path);
  std::ostream out(&file);
  out.exceptions(std::ios::badbit);
  // Progress would be mixed into lines that go to the terminal.
  std::optional<ProgressLine> line;
  if (path != "-" || isatty(STDOUT_FILENO) != 1) line.emplace();
  const auto on_progress = [&](const ExportProgress& progress) {
    throw_if_interrupted();
    const bool is_writing = progress.stage == ExportProgress::Stage::writing;
    if (line) line->show(is_writing ? "writing" : "verifying", progress.objects, "object");
  };
  const ExportResult result = export_domain(store, session.target().domain, out, {on_progress});
  file.finish();
  return result;
}

void export_command(const Arguments& arguments, const Session& session) {
  const std::string path = file_of(arguments);
  const ExportResult result = export_with_progress(session, path);
  // Only for a person, and not on standard output, for which FILE may be another name.
  if (path == "-" || isatty(STDERR_FILENO) != 1) return;
  print_message("exported " + summary(session.target().domain, result.namespaces, result.names));
}

ImportResult import_with_progress(const Arguments& arguments, const Session& session) {
  InputFile file(file_of(arguments));
  std::istream in(&file);
  ImportOptions options{.input_name = file.name()};
  if (arguments.has("--domain")) options.domain = arguments["--domain"];
  ProgressLine line;
  options.on_progress = [&](const ImportProgress& progress) {
    throw_if_interrupted();
    constexpr std::array stages{"clearing", "reading", "linking"};
    constexpr std::array nouns{"key", "line", "reference"};
    const auto stage = static_cast<size_t>(progress.stage);
    line.show(stages.at(stage), progress.count, nouns.at(stage));
  };
  const auto open_store = [&] {
    std::shared_ptr<Store> store = session.open_whole_store();
    catch_interruptions();
    return store;
  };
  return import_domain(open_store, in, options);
}

void import_command(const Arguments& arguments, const Session& session) {
  const ImportResult result = import_with_progress(arguments, session);
  print_line(
      "imported " + summary(result.domain, result.namespaces, result.names) +
      (result.expired > 0 ? ", without " + std::to_string(result.expired) + " expired" : ""));
  if (session.is_in_memory()) {
    print_message("a memory: store ends with this command, so nothing is kept");
  }
}

}  // namespace

std::vector<Command> export_commands() {
  using Kind = Parameter::Kind;
  return {
      {"export",
       "Write the whole domain as JSON Lines. It fails if the domain is written to meanwhile",
       "tenure export shop.jsonl --domain shop",
       {{Kind::optional, "FILE", "Replaced once the export is complete. Else standard output"}},
       export_command},
      {"import",
       "Make a new domain from an export, under its old name unless --domain gives another",
       "tenure import shop.jsonl --domain staging",
       {{Kind::optional, "FILE", "What export wrote. Else standard input"}},
       import_command},
  };
}

}  // namespace tenure::cli
