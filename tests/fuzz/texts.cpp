// What people type: durations, sizes, decimals, dates, times and JSON. The first byte picks one.

#include <tenure/json.h>
#include <tenure/units.h>

#include <array>

#include "target.h"
#include "values/element.h"

namespace tenure::fuzz {
namespace {

void check_value(const Value& value) {
  const std::string json = to_json(value);
  require(is_printable(json), "JSON has no control characters");
  const Value again = from_json(json, {.typed = true});
  require(again == value && std::is_eq(again <=> value), "typed JSON gives the value back");
  require(to_json(again) == json, "equal values have the same JSON");
  if (value.is_scalar()) {
    require(engine::decode_scalar(engine::encode_scalar(value)) == value,
            "a scalar's stored form gives it back");
  }
}

void read_duration(std::string_view text) {
  const auto duration = unless<InvalidArgument>([&] { return parse_duration(text); });
  if (!duration) return;
  require(*duration >= Millis(0), "a duration is not negative");
  require(parse_duration(format_duration(*duration)) == *duration, "a duration reads back");
}

void read_size(std::string_view text) {
  const auto size = unless<InvalidArgument>([&] { return parse_size(text); });
  if (size) require(parse_size(std::to_string(*size)) == *size, "a size reads back");
}

// Two lines, so that the order is tried too.
template <class Scalar>
void read_scalars(std::string_view text) {
  std::vector<Value> values;
  for (const std::string_view line : {take_part(text, '\n'), text}) {
    const auto scalar = unless<InvalidArgument>([&] { return Scalar::parse(line); });
    if (!scalar) return;
    require(Scalar::parse(scalar->to_string()) == *scalar, "a scalar's text reads back");
    check_value(values.emplace_back(*scalar));
  }
  require((values[0] < values[1]) == (values[1] > values[0]), "the order is the same both ways");
  require((values[0] == values[1]) == std::is_eq(values[0] <=> values[1]),
          "only equal values tie in the order");
}

template <bool Typed>
void read_json(std::string_view text) {
  const auto value =
      unless<InvalidArgument, LimitExceeded>([&] { return from_json(text, {.typed = Typed}); });
  if (value) check_value(*value);
}

void read_element(std::string_view text) {
  const auto value = unless<Corruption>([&] { return engine::decode_scalar(text); });
  if (!value) return;
  require(engine::encode_scalar(*value) == text, "a scalar has one stored form");
  check_value(*value);
}

void run(std::string_view input) {
  constexpr std::array readers{read_duration,      read_size,          read_scalars<Decimal>,
                               read_scalars<Date>, read_scalars<Time>, read_scalars<DateTime>,
                               read_json<false>,   read_json<true>,    read_element,
                               read_json<true>};
  const unsigned choice = take_byte(input) - '0';
  readers[choice % readers.size()](input);
}

std::vector<std::string> seeds() {
  std::vector<std::string> inputs{
      "01h30m 1.5 seconds 250ms 7d 2w 1y",
      "09223372036854775807ms",
      "11.5 GiB",
      "118446744073709551615",
      "2-19.90\n1.5e-999999999999999",
      "32024-02-29\n0000-01-01",
      "409:30:00.250000\n23:59",
      "52027-01-02T09:30:00+01:00\n9999-12-31 23:59:59.999999Z",
      "6\xef\xbb\xbf{\"a\": [1, -0.0, 1e400, 18446744073709551616],\r\n\"$b\": {}}",
      "6\"\\ud83d\\ude00\"",
      "6" + std::string(Value::max_depth, '[') + std::string(Value::max_depth, ']'),
  };
  const Tuple scalars{nullptr,
                      true,
                      -7,
                      1.5,
                      std::numeric_limits<double>::infinity(),
                      "tea\x1b\xff",
                      Bytes{"\x01\xfe"},
                      Decimal("19.90"),
                      Date(2027, 1, 2),
                      Time(9, 30),
                      DateTime(Date(2027, 1, 2), Time(9, 30), std::chrono::minutes(-90)),
                      Tuple{1, "a"},
                      Custom("colour", "red")};
  for (const Value& scalar : scalars) {
    inputs.push_back("7" + to_json(Map{{scalar, ValueSet{scalar, 1, 1.0, Decimal("1")}}}));
    inputs.push_back("8" + engine::encode_scalar(scalar));
  }
  inputs.push_back("7" + to_json(Array{scalars, Value::gone(), Map{{"$date", "soon"}}}));
  return inputs;
}

}  // namespace

Target texts() { return {run, seeds}; }

}  // namespace tenure::fuzz
