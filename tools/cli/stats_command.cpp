// tenure stats: how much a store holds, and how far expiry and reclaiming are behind.

#include "activity.h"
#include "command.h"
#include "input.h"
#include "output.h"
#include "progress.h"
#include "session.h"
#include "text_table.h"
#include "wording.h"

namespace tenure::cli {
namespace {

struct Figures {
  StoreStats store;
  std::string domain_name;
  std::optional<DomainStats> domain = std::nullopt;
};

Figures read_figures(const Arguments& arguments, const Session& session) {
  const Activity activity("reading");
  const std::shared_ptr<Store> store = session.open_store_to_read();
  Figures figures{store->stats(), session.target().domain};
  try {
    figures.domain = Domain::open(store, figures.domain_name, {.create = false}).stats();
  } catch (const NotFound&) {
    // A store has figures without any domain in it.
    if (arguments.has("--domain")) throw;
  }
  return figures;
}

Map as_json(const Figures& figures) {
  const auto number = [](std::optional<uint64_t> known) { return known ? Value(*known) : Value(); };
  const StoreStats& store = figures.store;
  Value domain;
  if (figures.domain) {
    domain = Map{{"name", figures.domain_name},
                 {"namespaces", figures.domain->namespaces},
                 {"backlog", figures.domain->backlog},
                 {"lag_seconds", seconds_json(figures.domain->lag)}};
  }
  return {{"store", Map{{"keys", store.keys},
                        {"memory", number(store.memory)},
                        {"max_memory", number(store.max_memory)},
                        {"disk", number(store.disk)},
                        {"expired", store.expired},
                        {"backlog", number(store.backlog)},
                        {"lag_seconds", seconds_json(store.lag)}}},
          {"domain", domain}};
}

void print_table(const Figures& figures) {
  const StoreStats& store = figures.store;
  TextTable table({{""}, {""}});
  table.add({"keys", std::to_string(store.keys)});
  table.add({"memory", (store.memory ? bytes_text(*store.memory) : "unknown") +
                           (store.max_memory ? " of " + bytes_text(*store.max_memory) : "")});
  table.add({"disk", store.disk ? bytes_text(*store.disk) : "-"});
  table.add({"expired", counted(store.expired, "key")});
  table.add({"expiry backlog", store.backlog ? counted(*store.backlog, "key") : "unknown"});
  table.add({"expiry lag", store.lag ? duration_text(*store.lag) : "unknown"});
  table.add({"domain", figures.domain_name + (figures.domain ? "" : " (not in this store)")});
  if (figures.domain) {
    table.add({"namespaces", std::to_string(figures.domain->namespaces)});
    table.add({"reclaim backlog", counted(figures.domain->backlog, "tree")});
    table.add({"reclaim lag", duration_text(figures.domain->lag)});
  }
  table.print();
}

void stats(const Arguments& arguments, const Session& session) {
  const Figures figures = read_figures(arguments, session);
  wants_json(arguments) ? print_json(as_json(figures)) : print_table(figures);
}

}  // namespace

Command stats_command() {
  return {"stats",
          "Print the store's keys, memory and disk, and how far expiry is behind",
          "tenure stats --domain shop",
          {json_parameter()},
          stats};
}

}  // namespace tenure::cli
