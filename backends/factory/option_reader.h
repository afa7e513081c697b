#pragma once

#include <tenure/clock.h>

#include <optional>
#include <string>
#include <vector>

#include "factory/url.h"

namespace tenure::factory {

// Hands out a URL's options by name, and refuses those that nobody asked for. So a kind of store
// honours exactly the options that it reads. Each read leaves its target alone if the option is not
// there, and throws InvalidArgument naming the option if its value is bad.
class OptionReader {
 public:
  explicit OptionReader(const Url& url);

  void read_text(const std::string& name, std::string& text);
  void read_flag(const std::string& name, bool& flag);
  // From 1 ms to 100 years.
  void read_duration(const std::string& name, Millis& duration);
  void read_count(const std::string& name, size_t least, size_t& count);
  // In bytes, with an optional unit.
  void read_size(const std::string& name, uint64_t& size);
  // Returns the index of the option's value among `choices`.
  std::optional<size_t> read_choice(const std::string& name,
                                    const std::vector<std::string>& choices);

  void refuse_the_rest() const;

 private:
  std::optional<std::string> take(const std::string& name);

  std::string scheme_;
  std::vector<Url::Option> unread_;
  std::vector<std::string> known_;
  bool has_secret_;
};

}  // namespace tenure::factory
