#include "wording.h"

#include <tenure/json.h>
#include <tenure/printable.h>
#include <tenure/units.h>

#include <absl/strings/ascii.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_replace.h>
#include <absl/time/time.h>

#include <array>

namespace tenure::cli {
namespace {

std::string format_time(const char* format, TimePoint time) {
  return absl::FormatTime(format, absl::FromUnixMillis(time.time_since_epoch().count()),
                          absl::UTCTimeZone());
}

// Whether it could be taken for no other type, and shows where it begins and ends.
bool is_word(const std::string& text) {
  if (text.empty() || text == "true" || text == "false" || text == "null") return false;
  const bool starts_as_json = absl::ascii_isdigit(text[0]) || text.find_first_of("-\"[{ ") == 0;
  return !starts_as_json && !text.ends_with(' ');
}

}  // namespace

std::string as_part(std::string_view text) {
  std::string part(text);
  if (printable(part) != part)
    return Uri{.domain = "", .namespace_name = "", .name = part}.to_string().substr(1);
  if (part.find_first_of("%/") == std::string::npos) return part;
  return absl::StrReplaceAll(part, {{"%", "%25"}, {"/", "%2F"}});
}

std::string as_target(const Uri& uri) {
  std::string target = uri.namespace_name + "/" + as_part(uri.name);
  for (const std::string& step : uri.steps) target.append("/").append(as_part(step));
  return target;
}

std::string key_text(const Value& key) {
  const bool is_bare = key.type() == Type::string && is_word(key.as<std::string>());
  return is_bare ? as_part(key.as<std::string>()) : to_json(key);
}

std::string value_text(const Description& description) {
  return description.value ? shortened(to_json(*description.value)) : "";
}

std::string reference_text(const Description& description) {
  std::string text = "-> " + as_target(description.home);
  if (description.home.name == description.root) return text;
  return text + " (in " + as_part(description.root) + ")";
}

std::string shortened(std::string text) {
  constexpr size_t most_characters = 60;
  constexpr std::string_view dots = "...";
  size_t characters = 0;
  size_t cut = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    if ((static_cast<unsigned char>(text[at]) & 0xC0U) == 0x80) continue;  // Inside a character.
    if (characters == most_characters - dots.size()) cut = at;
    if (++characters > most_characters) return text.substr(0, cut).append(dots);
  }
  return text;
}

std::string duration_text(Millis duration) {
  const auto seconds = std::chrono::floor<std::chrono::seconds>(duration);
  return format_duration(seconds.count() > 0 ? seconds : duration);
}

std::string bytes_text(uint64_t bytes) {
  constexpr std::array units{"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  if (bytes < 1024) return std::to_string(bytes) + " B";
  double amount = static_cast<double>(bytes) / 1024;
  size_t unit = 0;
  for (; amount >= 1024; ++unit) amount /= 1024;
  return absl::StrFormat("%.1f %s", amount, units.at(unit));
}

std::string time_text(TimePoint time) { return format_time("%Y-%m-%dT%H:%M:%SZ", time); }

Value seconds_json(std::optional<Millis> duration) {
  return duration ? Value(std::chrono::duration<double>(*duration).count()) : Value();
}

Map description_json(const Description& description, std::string_view key_name) {
  const bool is_object = description.is_object();
  const auto time = [&](TimePoint when) {
    return is_object ? Value(format_time("%Y-%m-%dT%H:%M:%E3SZ", when)) : Value();
  };
  const auto name = [](const std::string& text) { return text.empty() ? Value() : Value(text); };
  return Map{{key_name, description.key},
             {"type", type_name(description.type)},
             {"size", description.size ? Value(*description.size) : Value()},
             {"value", description.value.value_or(Value())},
             {"policy", to_string(description.policy)},
             {"seconds_left", seconds_json(description.remaining_ttl)},
             {"is_reference", description.is_reference},
             {"canonical_name", name(description.canonical_name)},
             {"owner", name(description.owner)},
             {"root", name(description.root)},
             {"home", is_object ? Value(as_target(description.home)) : Value()},
             {"created_at", time(description.created_at)},
             {"updated_at", time(description.updated_at)}};
}

}  // namespace tenure::cli
