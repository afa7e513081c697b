#pragma once

// How the inspecting commands write what they find, for people and as JSON.

#include <tenure/inspect.h>

#include <string>
#include <string_view>

namespace tenure::cli {

// A name or a key as a part of a TARGET. It is percent-encoded only if it has to be.
std::string as_part(std::string_view text);
// Without the domain.
std::string as_target(const Uri& uri);

// A key that is a word, as a part of a TARGET. Any other, and an index, as JSON.
std::string key_text(const Value& key);
// A scalar's value as JSON, cut short. Empty if the description has none.
std::string value_text(const Description& description);
// Where a reference leads.
std::string reference_text(const Description& description);
// At most 60 characters, the last three of them dots if there were more.
std::string shortened(std::string text);

// "29m58s", to the second once it is that long.
std::string duration_text(Millis duration);
// "512 B", "1.5 MiB".
std::string bytes_text(uint64_t bytes);
// "2027-01-02T10:00:00Z".
std::string time_text(TimePoint time);

Value seconds_json(std::optional<Millis> duration);
// Every field is there, as null if it does not apply. `key_name` is that of the key's.
Map description_json(const Description& description, std::string_view key_name);

}  // namespace tenure::cli
