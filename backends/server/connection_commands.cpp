// Commands about the client's own connection.

#include "server/session.h"
#include "store/native_protocol.h"

namespace tenure::server {
namespace {

// The time depends on the guess's length alone.
bool is_password(std::string_view guess, std::string_view password) {
  size_t difference = guess.size() ^ password.size();
  for (size_t i = 0; i < guess.size(); ++i) {
    difference |= static_cast<unsigned char>(guess[i] ^ password[i % password.size()]);
  }
  return difference == 0;
}

void authenticate(Session& session, std::string_view user, std::string_view guess) {
  const std::string& password = session.server.options.password;
  if (user != "default" || (!password.empty() && !is_password(guess, password))) {
    fail("WRONGPASS invalid username-password pair or user is disabled.");
  }
  session.authenticated = true;
}

void auth(Session& session, Args args) {
  if (args.size() > 2) fail(embedded::syntax_error);
  if (args.size() == 1 && session.server.options.password.empty()) {
    fail(
        "ERR AUTH <password> called without any password configured for the default user. Are you "
        "sure your configuration is correct?");
  }
  authenticate(session, args.size() == 2 ? args[0] : "default", args.back());
  session.out.ok();
}

void set_name(Session& session, std::string_view name) {
  if (std::ranges::any_of(name, [](char c) { return c < '!' || c > '~'; })) {
    fail("ERR Client names cannot contain spaces, newlines or special characters.");
  }
  session.client_name = name;
}

void hello(Session& session, Args args) {
  Output& out = session.out;
  const int64_t version =
      args.empty() ? out.version
                   : integer_of(args[0], "ERR Protocol version is not an integer or out of range");
  if (version != 2 && version != 3) fail("NOPROTO unsupported protocol version");
  std::optional<std::string_view> name;
  for (size_t i = 1; i < args.size(); ++i) {
    if (is_word(args[i], "auth") && i + 2 < args.size()) {
      authenticate(session, args[i + 1], args[i + 2]);
      i += 2;
    } else if (is_word(args[i], "setname") && i + 1 < args.size()) {
      name = args[++i];
    } else {
      fail("ERR Syntax error in HELLO option '" + std::string(args[i]) + "'");
    }
  }
  if (!session.authenticated) fail("NOAUTH HELLO needs AUTH before it, or its own AUTH option");
  if (name) set_name(session, *name);
  out.version = static_cast<int>(version);
  out.map(8);
  for (const std::string_view word : std::initializer_list<std::string_view>{
           "server", "redis", "version", redis_version, "proto"})
    out.text(word);
  out.integer(version);
  out.text("id");
  out.count(session.id);
  for (const char* word : {"mode", "standalone", "role", "master", "modules"}) out.text(word);
  out.array(0);
  out.text(native::hello_field);
  out.integer(native::version);
}

std::string describe(Session& session) {
  // Clients insist on these fields, which are not tracked.
  constexpr const char* zeros =
      " age=0 idle=0 sub=0 psub=0 qbuf=0 qbuf-free=0 argv-mem=0 obl=0 oll=0 omem=0 tot-mem=0\n";
  const TransactionState& transaction = session.transaction;
  return "id=" + std::to_string(session.id) + " addr=" + session.link.peer_address() +
         " name=" + session.client_name + " db=0 resp=" + std::to_string(session.out.version) +
         " multi=" + (transaction.open ? std::to_string(transaction.queued.size()) : "-1") + zeros;
}

constexpr auto client_subcommands = std::to_array<Subcommand>({{"getname", 2},
                                                               {"help", 2},
                                                               {"id", 2},
                                                               {"info", 2},
                                                               {"list", -2},
                                                               {"no-evict", 3},
                                                               {"no-touch", 3},
                                                               {"setinfo", 4},
                                                               {"setname", 3}});

void client(Session& session, Args args) {
  Output& out = session.out;
  const auto is = [&](std::string_view word, size_t more) {
    return args.size() == more + 1 && is_word(args[0], word);
  };
  if (is("id", 0)) {
    out.count(session.id);
  } else if (is("getname", 0) && session.client_name.empty()) {
    out.nil();
  } else if (is("getname", 0)) {
    out.text(session.client_name);
  } else if (is("setname", 1)) {
    set_name(session, args[1]);
    out.ok();
  } else if (is("setinfo", 2) || is("no-evict", 1) || is("no-touch", 1)) {
    out.ok();
  } else if (is("info", 0)) {
    out.report(describe(session));
  } else if (is("list", 0)) {
    std::string lines;
    for (const auto& [id, other] : session.server.sessions) lines += describe(*other);
    out.report(lines);
  } else if (is("help", 0)) {
    out.texts(std::array<std::string, 1>{
        "CLIENT GETNAME | ID | INFO | LIST | NO-EVICT | NO-TOUCH | SETINFO | SETNAME"});
  } else {
    fail(embedded::syntax_error);
  }
}

void ping(Session& session, Args args) {
  if (args.size() > 1) fail(wrong_arity("ping"));
  if (args.empty()) {
    session.out.status("PONG");
  } else {
    session.out.text(args[0]);
  }
}

void echo(Session& session, Args args) { session.out.text(args[0]); }

void select(Session& session, Args args) {
  if (integer_of(args[0]) != 0) fail("ERR DB index is out of range");
  session.out.ok();
}

void quit(Session& session, Args /*args*/) {
  session.out.ok();
  session.end();
}

void reset(Session& session, Args /*args*/) {
  session.transaction.clear();
  session.client_name.clear();
  session.authenticated = session.server.options.password.empty();
  session.out.version = 2;
  session.out.status("RESET");
}

}  // namespace

std::vector<CommandSpec> connection_commands() {
  using enum CommandSpec::Kind;
  const auto before_auth = [](CommandSpec command) {
    command.needs_auth = false;
    return command;
  };
  return {
      before_auth({"AUTH", -2, plain, auth}),
      before_auth({"HELLO", -1, plain, hello}),
      before_auth({"QUIT", -1, control, quit}),
      before_auth({"RESET", 1, control, reset}),
      {.name = "CLIENT",
       .arity = -2,
       .kind = plain,
       .run = client,
       .subcommands = client_subcommands},
      {"PING", -1, plain, ping},
      {"ECHO", 2, plain, echo},
      {"SELECT", 2, plain, select},
  };
}

}  // namespace tenure::server
