// Commands that describe the server.

#include <absl/strings/str_cat.h>
#include <unistd.h>

#include "embedded/glob.h"
#include "server/session.h"

namespace tenure::server {
namespace {

using Kind = CommandSpec::Kind;

template <class T>
std::string field(const char* name, const T& value) {
  return absl::StrCat(name, ":", value, "\r\n");
}

void report_info(Session& session, Args args) {
  const ServerState& server = session.server;
  const StoreStats stats = server.database->stats();
  const auto uptime = std::chrono::steady_clock::now() - server.started;
  const auto blocked = std::ranges::count_if(server.sessions, [](const auto& other) {
    return other.second->state() == Session::State::waiting;
  });
  const std::vector<std::pair<std::string, std::string>> sections{
      {"Server", field("redis_version", std::string(redis_version)) +
                     field("tenure_version", TENURE_VERSION) + field("redis_mode", "standalone") +
                     field("process_id", getpid()) +
                     field("uptime_in_seconds", uptime / std::chrono::seconds(1))},
      {"Clients", field("connected_clients", server.sessions.size()) +
                      field("maxclients", server.options.max_clients) +
                      field("blocked_clients", blocked)},
      {"Memory", field("used_memory", stats.memory.value_or(0)) +
                     field("maxmemory", stats.max_memory.value_or(0)) +
                     field("maxmemory_policy", "noeviction")},
      {"Persistence", field("loading", 0) + (stats.disk ? field("used_disk", *stats.disk) : "")},
      {"Stats", field("total_connections_received", server.sessions_started) +
                    field("total_commands_processed", server.commands_run) +
                    field("expired_keys", stats.expired) +
                    field("expiry_backlog_keys", stats.backlog.value_or(0)) +
                    field("expiry_lag_ms", stats.lag.value_or(Millis(0)).count()) +
                    field("evicted_keys", 0)},
      {"Replication", field("role", "master") + field("connected_slaves", 0)},
      {"Cluster", field("cluster_enabled", 0)},
      {"Keyspace", stats.keys == 0 ? "" : field("db0", absl::StrCat("keys=", stats.keys))},
  };
  std::string text;
  for (const auto& section : sections) {
    const auto asks_for_it = [&](std::string_view arg) {
      return is_word(arg, lower_case(section.first)) || is_word(arg, "all") ||
             is_word(arg, "default") || is_word(arg, "everything");
    };
    if (!args.empty() && std::ranges::none_of(args, asks_for_it)) continue;
    absl::StrAppend(&text, text.empty() ? "" : "\r\n", "# ", section.first, "\r\n", section.second);
  }
  session.out.report(text);
}

constexpr auto config_subcommands = std::to_array<Subcommand>({{"get", -3}, {"help", 2}});

void config(Session& session, Args args) {
  if (args.size() == 1 && is_word(args[0], "help")) {
    session.out.texts(std::array<std::string, 1>{"CONFIG GET pattern..."});
    return;
  }
  embedded::Database& database = *session.server.database;
  std::map<std::string, std::string> settings{
      {"appendfsync", database.syncs_always() ? "always" : "everysec"},
      {"appendonly", database.has_disk() ? "yes" : "no"},
      {"databases", "1"},
      {"maxclients", std::to_string(session.server.options.max_clients)},
      {"maxmemory", std::to_string(database.max_memory())},
      {"maxmemory-policy", "noeviction"},
      {"save", ""},
      {"timeout", "0"},
  };
  std::erase_if(settings, [&](const auto& setting) {
    return std::ranges::none_of(args.subspan(1), [&](std::string_view pattern) {
      return embedded::matches_glob(lower_case(pattern), setting.first);
    });
  });
  session.out.map(settings.size());
  for (const auto& [name, value] : settings) {
    session.out.text(name);
    session.out.text(value);
  }
}

// The first key's place, the last's and the step, for the keys that are at fixed places.
std::array<int, 3> key_places(const CommandSpec& command) {
  if (command.kind == Kind::blocking && !command.name.ends_with("MPOP")) {
    return {1, command.op == Op::lmove ? 2 : -2, 1};
  }
  if (command.name == "WATCH") return {1, -1, 1};
  if (command.kind != Kind::data) return {};
  using enum CommandInfo::Keys;
  const CommandInfo::Keys keys = info(command.op).keys;
  if (keys == first || keys == first_two) return {1, keys == first ? 1 : 2, 1};
  if (keys == all || keys == every_other) return {1, -1, keys == all ? 1 : 2};
  if (keys == all_but_first) return {2, -1, 1};
  if (keys == counted) return {};
  return {1, 1, 1};
}

void describe(Output& out, const CommandSpec* command) {
  if (command == nullptr) {
    out.nil();
    return;
  }
  constexpr size_t empty_lists = 4;  // ACL categories, tips, key specifications and subcommands.
  out.array(6 + empty_lists);
  out.text(lower_case(command->name));
  out.integer(command->arity);
  const bool has_op = command->run == nullptr;
  out.set(has_op ? 1 : 0);
  if (has_op) {
    out.status(info(command->op).effect == CommandInfo::Effect::reads ? "readonly" : "write");
  }
  for (const int place : key_places(*command)) out.integer(place);
  for (size_t i = 0; i < empty_lists; ++i) out.array(0);
}

// Without DOCS, redis-cli falls back on its own help.
constexpr auto command_subcommands =
    std::to_array<Subcommand>({{"count", 2}, {"help", 2}, {"info", -2}, {"list", -2}});

void list_commands(Session& session, Args args) {
  Output& out = session.out;
  if (args.empty() || (args.size() == 1 && is_word(args[0], "info"))) {
    out.array(all_commands().size());
    for (const CommandSpec& command : all_commands()) describe(out, &command);
  } else if (is_word(args[0], "info")) {
    out.array(args.size() - 1);
    for (const std::string_view name : args.subspan(1)) describe(out, find_command(name));
  } else if (args.size() == 1 && is_word(args[0], "count")) {
    out.count(all_commands().size());
  } else if (args.size() == 1 && is_word(args[0], "list")) {
    out.array(all_commands().size());
    for (const CommandSpec& command : all_commands()) out.text(lower_case(command.name));
  } else if (args.size() == 1 && is_word(args[0], "help")) {
    out.texts(std::array<std::string, 1>{"COMMAND [COUNT | INFO | LIST]"});
  } else {
    fail(embedded::syntax_error);
  }
}

void report_time(Session& session, Args /*args*/) {
  const int64_t now = session.server.database->keyspace().now();
  session.out.texts(std::array{std::to_string(now / 1000), std::to_string(now % 1000 * 1000)});
}

}  // namespace

std::vector<CommandSpec> info_commands() {
  return {
      {"INFO", -1, Kind::plain, report_info},
      {.name = "CONFIG",
       .arity = -2,
       .kind = Kind::plain,
       .run = config,
       .subcommands = config_subcommands},
      {.name = "COMMAND",
       .arity = -1,
       .kind = Kind::plain,
       .run = list_commands,
       .subcommands = command_subcommands},
      {"TIME", 1, Kind::plain, report_time},
  };
}

}  // namespace tenure::server
