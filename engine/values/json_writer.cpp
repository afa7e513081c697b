#include "characters.h"
#include "element.h"
#include "json_forms.h"
#include "measure.h"
#include "number_text.h"

#include <tenure/json.h>

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <ostream>

namespace tenure {
namespace engine {
namespace {

// Beyond this length a number could be out of a reader's range.
constexpr size_t longest_bare_decimal = 300;

// As many as a snapshot may have, so that every snapshot can be written.
constexpr size_t most_repeated_elements = 20'000'000;

// Text shares nothing, so it can be far larger than the value.
void refuse_runaway(const Value& value) {
  Measure measure;
  measure.add(value);
  check_scalar_size(measure.longest_tuple());
  if (measure.repeated_elements() > most_repeated_elements) {
    throw LimitExceeded("as JSON, the value's shared containers repeat over 20 million elements");
  }
}

bool needs_no_escape(char c) { return absl::ascii_isprint(c) && c != '"' && c != '\\'; }

// Returns false, and appends nothing, if the text is not UTF-8.
bool append_quoted(std::string& out, const std::string& text) {
  if (std::ranges::all_of(text, needs_no_escape)) {
    out.append(1, '"').append(text).append(1, '"');
    return true;
  }
  try {
    append_without_controls(out, nlohmann::json(text).dump());
    return true;
  } catch (const nlohmann::json::type_error&) {
    return false;
  }
}

bool can_be_object(const Map& map) {
  std::string scratch;
  return std::ranges::all_of(map, [&](const Map::value_type& entry) {
    if (entry.first.type() != Type::string) return false;
    const auto& key = entry.first.as<std::string>();
    if (key == dict_tag || (map.size() == 1 && is_tag(key))) return false;
    scratch.clear();
    return append_quoted(scratch, key);
  });
}

class JsonWriter {
 public:
  enum class OnLive : uint8_t { refuse, describe };

  explicit JsonWriter(OnLive on_live) : on_live_(on_live) {}

  std::string text_of(const Value& value) && {
    refuse_runaway(value);
    write(value);
    return std::move(out_);
  }

 private:
  void write(const Value& value) {
    if (value.is_live()) return write_live(value.type());
    if (write_untagged(value)) return;
    out_.append("{\"").append(tag_of(value.type())).append("\":");
    write_tag_content(value);
    out_ += '}';
  }

  void write_live(Type type) {
    const std::string what = "live " + std::string(type_name(type));
    if (on_live_ == OnLive::refuse) {
      throw TypeError("a " + what + " has no JSON form; take its snapshot() first");
    }
    out_ += '<' + what + '>';
  }

  // Returns false, having written nothing, if the value needs a tag.
  bool write_untagged(const Value& value) {
    switch (value.type()) {
      case Type::null:
        out_ += "null";
        return true;
      case Type::boolean:
        out_ += value.as<bool>() ? "true" : "false";
        return true;
      case Type::integer:
        out_ += number_text(value.as<int64_t>());
        return true;
      case Type::real:
        if (!std::isfinite(value.as<double>())) return false;
        out_ += write_real(value.as<double>());
        return true;
      case Type::string:
        return append_quoted(out_, value.as<std::string>());
      case Type::decimal:
        return write_bare_decimal(value);
      case Type::list:
        write_array(value.as<Array>());
        return true;
      case Type::dict:
        if (!can_be_object(value.as<Map>())) return false;
        write_object(value.as<Map>());
        return true;
      default:
        return false;
    }
  }

  // A number that came from JSON as a decimal goes back as the number that it was.
  bool write_bare_decimal(const Value& decimal) {
    const std::string text = decimal.as<Decimal>().to_string();
    if (text.size() > longest_bare_decimal || text.find('e') != std::string::npos ||
        read_number(text) != decimal) {
      return false;
    }
    out_ += text;
    return true;
  }

  void write_tag_content(const Value& value) {
    switch (value.type()) {
      case Type::real:
        return write(std::isnan(value.as<double>()) ? "nan" : number_text(value.as<double>()));
      case Type::string:
        return write(absl::Base64Escape(value.as<std::string>()));
      case Type::bytes:
        return write(absl::Base64Escape(value.as<Bytes>().data));
      case Type::decimal:
        return write(value.as<Decimal>().to_string());
      case Type::datetime:
        return write(value.as<DateTime>().to_string());
      case Type::date:
        return write(value.as<Date>().to_string());
      case Type::time:
        return write(value.as<Time>().to_string());
      case Type::tuple:
        return write_array(value.as<Tuple>());
      case Type::custom:
        return write_array(Array{value.as<Custom>().type_name(),
                                 absl::Base64Escape(value.as<Custom>().payload())});
      case Type::dict:
        return write_pairs(value.as<Map>());
      case Type::set:
        return write_array(value.as<ValueSet>());
      default:
        return write(value.is_gone());
    }
  }

  template <class Items, class WriteItem>
  void write_between(char open, char close, const Items& items, WriteItem write_item) {
    out_ += open;
    for (const auto& item : items) {
      write_item(item);
      out_ += ',';
    }
    if (!items.empty()) out_.pop_back();
    out_ += close;
  }

  template <class Items>
  void write_array(const Items& items) {
    write_between('[', ']', items, [&](const Value& item) { write(item); });
  }

  void write_entry(const Map::value_type& entry, char separator) {
    write(entry.first);
    out_ += separator;
    write(entry.second);
  }

  void write_object(const Map& map) {
    write_between('{', '}', map, [&](const auto& entry) { write_entry(entry, ':'); });
  }

  void write_pairs(const Map& map) {
    write_between('[', ']', map, [&](const auto& entry) {
      out_ += '[';
      write_entry(entry, ',');
      out_ += ']';
    });
  }

  OnLive on_live_;
  std::string out_;
};

}  // namespace
}  // namespace engine

std::string to_json(const Value& value) {
  return engine::JsonWriter(engine::JsonWriter::OnLive::refuse).text_of(value);
}

std::ostream& operator<<(std::ostream& out, const Value& value) {
  return out << engine::JsonWriter(engine::JsonWriter::OnLive::describe).text_of(value);
}

}  // namespace tenure
