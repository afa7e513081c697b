#include "shared/attached_backup.h"

#include <absl/cleanup/cleanup.h>

#include <algorithm>

#include "embedded/name.h"
#include "redis/client.h"

namespace tenure::shared {
namespace {

namespace fs = std::filesystem;

constexpr const char* make_command = "TENURE.COPY";      // Answers with the copy's number.
constexpr const char* drop_command = "TENURE.DROPCOPY";  // Takes that number.
constexpr std::string_view copy_prefix = "tenure.copy.";
// By then a copy's asker is taken to have died.
constexpr std::chrono::hours abandoned_after{24};

fs::path copy_path(const fs::path& directory, std::string_view number) {
  if (number.empty() || !std::ranges::all_of(number, [](char c) { return c >= '0' && c <= '9'; })) {
    throw InvalidArgument("a copy is named by its number");
  }
  return directory / std::string(copy_prefix).append(number);
}

// A copy that stays costs only space.
void drop(const fs::path& copy) {
  std::error_code ignored;
  fs::remove_all(copy, ignored);
}

void drop_abandoned_copies(const fs::path& directory) {
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(directory, ignored)) {
    if (entry.path().filename().string().starts_with(copy_prefix) &&
        entry.last_write_time(ignored) < fs::file_time_type::clock::now() - abandoned_after) {
      drop(entry.path());
    }
  }
}

}  // namespace

std::map<std::string, server::ExtraCommand> backup_commands(const std::shared_ptr<Store>& store,
                                                            const fs::path& directory) {
  using Args = std::span<const std::string>;
  const auto make_copy = [store, directory](Args /*none*/) {
    drop_abandoned_copies(directory);
    std::string number = std::to_string(embedded::random_seed());
    const fs::path copy = copy_path(directory, number);
    // The asker may be another user, and a directory that the backup made would be private.
    std::error_code ignored;  // The backup reports what is wrong.
    fs::create_directory(copy, ignored);
    store->backup(copy);
    return number;
  };
  const auto drop_copy = [directory](Args args) {
    drop(copy_path(directory, args.empty() ? "" : args[0]));
    return std::string("OK");
  };
  drop_abandoned_copies(directory);
  return {{make_command, make_copy}, {drop_command, drop_copy}};
}

void back_up_through(redis::Options owner, embedded::Options source, const std::string& target) {
  owner.timeout = abandoned_after;
  redis::Client client(owner);
  Replies replies;
  const std::string number(client.ask({make_command}, replies).text());
  source.directory = copy_path(source.directory, number);
  source.settings.read_only = true;
  const absl::Cleanup drop_copy = [&] {
    try {
      client.ask({drop_command, number}, replies);
    } catch (const Error&) {
      drop(source.directory);
    }
  };
  embedded::open(source)->backup(target);
}

}  // namespace tenure::shared
