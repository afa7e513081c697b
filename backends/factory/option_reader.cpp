#include "factory/option_reader.h"

#include <tenure/error.h>
#include <tenure/units.h>

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <algorithm>

namespace tenure::factory {
namespace {

[[noreturn]] void refuse(const std::string& name, const std::string& reason) {
  throw InvalidArgument("URL option " + in_quotes(name) + ": " + reason);
}

}  // namespace

OptionReader::OptionReader(const Url& url)
    : scheme_(url.scheme),
      unread_(url.options),
      has_secret_(!unread_.empty() &&
                  std::any_of(unread_.begin(), unread_.end() - 1, [](const Url::Option& option) {
                    return option.name == sentinel_password_option;
                  })) {}

std::optional<std::string> OptionReader::take(const std::string& name) {
  known_.push_back(name);
  const auto option = std::ranges::find(unread_, name, &Url::Option::name);
  if (option == unread_.end()) return std::nullopt;
  if (std::ranges::count(unread_, name, &Url::Option::name) > 1) refuse(name, "it is given twice");
  std::string value = std::move(option->value);
  unread_.erase(option);
  return value;
}

std::optional<size_t> OptionReader::read_choice(const std::string& name,
                                                const std::vector<std::string>& choices) {
  const std::optional<std::string> value = take(name);
  if (!value) return std::nullopt;
  const auto choice = std::ranges::find(choices, absl::AsciiStrToLower(*value));
  if (choice == choices.end()) {
    refuse(name, in_quotes(*value) + " is not one of " + absl::StrJoin(choices, ", "));
  }
  return choice - choices.begin();
}

void OptionReader::read_text(const std::string& name, std::string& text) {
  std::optional<std::string> value = take(name);
  if (!value) return;
  if (value->empty()) refuse(name, "it is empty");
  if (value->find('\0') != std::string::npos) refuse(name, "it holds a NUL character");
  text = std::move(*value);
}

void OptionReader::read_flag(const std::string& name, bool& flag) {
  const auto choice = read_choice(name, {"true", "false", "on", "off", "yes", "no", "1", "0"});
  if (choice) flag = *choice % 2 == 0;
}

void OptionReader::read_duration(const std::string& name, Millis& duration) {
  const std::optional<std::string> value = take(name);
  if (!value) return;
  try {
    duration = parse_duration(*value);
  } catch (const InvalidArgument& error) {
    refuse(name, error.what());
  }
  if (duration < Millis(1) || duration > Lifetime::longest) {
    refuse(name, "it must be from 1 ms to 100 years");
  }
}

void OptionReader::read_count(const std::string& name, size_t least, size_t& count) {
  constexpr size_t most = 1'000'000'000;
  const std::optional<std::string> value = take(name);
  if (value && (!absl::SimpleAtoi(*value, &count) || count < least || count > most)) {
    refuse(name, absl::StrCat(in_quotes(*value), " is not a number from ", least, " to ", most));
  }
}

void OptionReader::read_size(const std::string& name, uint64_t& size) {
  const std::optional<std::string> value = take(name);
  try {
    if (value) size = parse_size(*value);
  } catch (const InvalidArgument& error) {
    refuse(name, error.what());
  }
}

void OptionReader::refuse_the_rest() const {
  if (unread_.empty()) return;
  if (has_secret_) {
    // The unknown option may be the rest of a password.
    throw InvalidArgument(
        absl::StrCat("the store's URL has an unknown option: in a password write '&' as %26; a ",
                     scheme_, ": store takes ", absl::StrJoin(known_, ", ")));
  }
  refuse(unread_.front().name, absl::StrCat("a ", scheme_, ": store has no such option; it takes ",
                                            absl::StrJoin(known_, ", ")));
}

}  // namespace tenure::factory
