// tenure copy and discard-copy: a domain from one store to another.

#include <tenure/copy.h>

#include <algorithm>
#include <array>

#include "command.h"
#include "output.h"
#include "progress.h"
#include "session.h"

namespace tenure::cli {
namespace {

CopyResult copy_with_progress(const Session& from, const Session& to) {
  const std::string& domain = from.target().domain;
  const std::shared_ptr<Store> source = from.open_store_to_read();
  // Opening says why a domain is not listed, before a directory is made for it.
  if (!std::ranges::binary_search(Domain::list(*source), domain)) Domain::open(source, domain);
  const std::shared_ptr<Store> target = to.open_whole_store();
  ProgressLine line;
  bool started = false;
  catch_interruptions();
  const auto on_progress = [&](const CopyProgress& progress) {
    started = true;
    throw_if_interrupted();
    constexpr std::array stages{"clearing", "copying", "verifying", "finishing"};
    line.show(stages.at(static_cast<size_t>(progress.stage)), progress.keys, "key");
  };
  try {
    return copy_domain(source, target, domain, {.on_progress = on_progress});
  } catch (const Error& error) {
    if (!started) throw;
    throw Error(std::string("the copy did not finish: ") + error.what());
  }
}

Session on(const Session& session, const std::string& url) {
  return url == "-" ? session : session.on(url);
}

void copy(const Arguments& arguments, const Session& session) {
  const Session to = on(session, arguments["TO_URL"]);
  if (to.is_in_memory()) {
    throw InvalidArgument(
        "a memory: store ends with this command, and the copy would be lost; copy to rocksdb:PATH "
        "or to a server");
  }
  const CopyResult result = copy_with_progress(on(session, arguments["FROM_URL"]), to);
  print_line("copied and verified the domain " + session.target().domain + ": " +
             counted(result.namespaces, "namespace") + ", " + counted(result.keys, "key"));
  print_message(
      "the copy is complete only if the source's writers were stopped: a write made during or "
      "after verifying may be missing");
}

void discard(const Arguments& arguments, const Session& session) {
  const std::string& domain = session.target().domain;
  if (!discard_copy(on(session, arguments["URL"]).open_existing_store(), domain)) {
    throw NotFound("the store has no unfinished copy of the domain " + domain);
  }
}

}  // namespace

Command discard_copy_command() {
  return {"discard-copy",
          "Remove what an unfinished copy of the domain left. A complete domain is never touched",
          "tenure discard-copy redis://localhost --domain shop",
          {{Parameter::Kind::required, "URL", "The copy's target, or - for the configured store"}},
          discard};
}

Command copy_command() {
  using Kind = Parameter::Kind;
  return {"copy",
          "Copy the domain to a store that does not have it, and verify it. Stop its writers first",
          "tenure copy rocksdb:./data redis://localhost --domain shop",
          {{Kind::required, "FROM_URL", "The store to read, or - for the configured one"},
           {Kind::required, "TO_URL", "The store to write, or - for the configured one"}},
          copy};
}

}  // namespace tenure::cli
