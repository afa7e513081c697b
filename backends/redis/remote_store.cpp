#include "redis/remote_store.h"

#include <absl/strings/numbers.h>

#include <algorithm>

#include "store/command_rules.h"

namespace tenure::redis {
namespace {

using Access = CommandInfo::Effect;

// A wait may return early, and this keeps its deadline from overflowing.
constexpr Millis longest_wait = std::chrono::hours(1);
// Redis overflows on a larger COUNT.
constexpr size_t largest_scan = 100'000'000;

}  // namespace

uint64_t RemoteStore::to_number(std::string_view text) {
  uint64_t number = 0;
  return absl::SimpleAtoi({text.data(), text.size()}, &number) ? number : 0;
}

std::string_view RemoteStore::info_field(std::string_view report, const std::string& name) {
  const size_t line = report.find("\n" + name + ":");
  if (line == std::string_view::npos) return {};
  report.remove_prefix(line + name.size() + 2);
  return report.substr(0, report.find('\r'));
}

Access RemoteStore::access_for(const BatchView& batch) const {
  for (const Guard& guard : batch.guards) require_read(guard);
  Access access = Access::reads;
  for (const Command& command : batch.commands) access = std::max(access, info(command.op).effect);
  if (access != Access::reads && settings().read_only) {
    throw StorageError(client().address().describe() + " was opened read-only");
  }
  return access == Access::grows && batch.frees_memory ? Access::writes : access;
}

void RemoteStore::wait(std::string_view key, Millis timeout, const std::stop_token& stop) {
  if (timeout <= Millis(0) || stop.stop_requested()) return;
  wait_until(key, std::chrono::steady_clock::now() + std::min(timeout, longest_wait), stop);
}

ScanPage RemoteStore::scan(std::string_view cursor, std::string_view pattern, size_t count) {
  return scan_with({"SCAN"}, cursor, pattern, count);
}

// Each run of a server orders its keys differently, so a cursor is "RUN.POSITION", and a scan
// starts over after a restart or a failover.
ScanPage RemoteStore::scan_with(Words command, std::string_view cursor, std::string_view pattern,
                                size_t count) {
  // Tenure's own server recognises a cursor that is not its own.
  if (client().is_native()) return scan_page(std::move(command), cursor, pattern, count);
  const size_t dot = cursor.find('.');
  const bool resumes = dot != std::string_view::npos;
  const std::string run = resumes ? std::string(cursor.substr(0, dot)) : run_id();
  if (resumes) cursor.remove_prefix(dot + 1);
  ScanPage page = scan_page(std::move(command), cursor, pattern, count);
  if (cursor.empty() && page.cursor.empty()) return page;
  if (const std::string current = run_id(); current != run) {
    page.cursor = current + ".";
  } else if (!page.cursor.empty()) {
    page.cursor.insert(0, run + ".");
  }
  return page;
}

std::string RemoteStore::run_id() {
  Replies replies;
  return std::string(info_field(client().ask({"INFO", "server"}, replies).text(), "run_id"));
}

ScanPage RemoteStore::scan_page(Words command, std::string_view cursor, std::string_view pattern,
                                size_t count) {
  command.add(cursor.empty() ? "0" : cursor);
  command.add("MATCH");
  command.add(pattern);
  command.add("COUNT");
  command.add(scan_count(count));
  Replies replies;
  const auto [next, keys] = ask_for_two(command, replies);
  ScanPage page;
  if (next.text() != "0") page.cursor = next.text();
  page.keys.reserve(keys.items().size());
  for (const Reply& key : keys.items()) page.keys.emplace_back(key.text());
  return page;
}

TimePoint RemoteStore::now() {
  Replies replies;
  const auto [seconds, micros] = ask_for_two({"TIME"}, replies);
  return TimePoint(Millis(to_number(seconds.text()) * 1000 + to_number(micros.text()) / 1000));
}

std::string RemoteStore::scan_count(size_t count) {
  return std::to_string(std::clamp<size_t>(count, 1, largest_scan));
}

std::pair<Reply, Reply> RemoteStore::ask_for_two(const Words& words, Replies& replies) {
  const std::span<const Reply> items = client().ask(words, replies).items();
  if (items.size() != 2) throw Unavailable(client().address().describe() + " gave a bad reply");
  return {items[0], items[1]};
}

}  // namespace tenure::redis
