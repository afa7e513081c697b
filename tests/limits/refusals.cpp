#include "limits/refusals.h"

namespace tenure::test {
namespace {

using Refusals = std::vector<Refusal>;
using Make = std::function<Value()>;

// A call that takes a value.
struct Way {
  std::string name;
  void (*call)(const Namespace&, const Value&);
};

// These take up to 20 million elements.
std::vector<Way> assignments() {
  return {
      {"set", [](const Namespace& ns, const Value& v) { ns.set("x", v); }},
      {"set_if_absent", [](const Namespace& ns, const Value& v) { ns.set_if_absent("x", v); }},
      {"get_or_create", [](const Namespace& ns, const Value& v) { ns.get_or_create("x", v); }},
      {"path", [](const Namespace& ns, const Value& v) { ns["x"] = v; }},
  };
}

std::vector<Way> other_writes() {
  return {
      {"set_many", [](const Namespace& ns, const Value& v) { ns.set_many({{"a", 1}, {"b", v}}); }},
      {"update", [](const Namespace& ns,
                    const Value& v) { ns.update("list", [&](const auto&) { return v; }); }},
      {"update of none",
       [](const Namespace& ns, const Value& v) { ns.update("x", [&](const auto&) { return v; }); }},
      {"push_back", [](const Namespace& ns, const Value& v) { ns.list("list").push_back(v); }},
      {"push_front by path", [](const Namespace& ns, const Value& v) { ns["list"].push_front(v); }},
      {"extend", [](const Namespace& ns, const Value& v) { ns.list("list").extend({1, v}); }},
      {"insert", [](const Namespace& ns, const Value& v) { ns.list("list").insert(0, v); }},
      {"list set", [](const Namespace& ns, const Value& v) { ns.list("list").set(0, v); }},
      {"dict set by path", [](const Namespace& ns, const Value& v) { ns["dict"]["k"] = v; }},
      {"dict set_if_absent",
       [](const Namespace& ns, const Value& v) { ns.dict("dict").set_if_absent(1, v); }},
      {"merge", [](const Namespace& ns, const Value& v) { ns.dict("dict").merge({{1, v}}); }},
      {"change_if",
       [](const Namespace& ns, const Value& v) { ns.dict("dict").change_if({.set = {{1, v}}}); }},
  };
}

std::vector<Way> keys_and_members() {
  return {
      {"dict key", [](const Namespace& ns, const Value& v) { ns.dict("dict").set(v, 1); }},
      {"key by path", [](const Namespace& ns, const Value& v) { ns["dict"][v].increment(); }},
      {"get_many", [](const Namespace& ns, const Value& v) { ns.dict("dict").get_many({1, v}); }},
      {"nested key", [](const Namespace& ns, const Value& v) { ns.set("x", Map{{v, 1}}); }},
      {"member", [](const Namespace& ns, const Value& v) { ns.set_of("set").insert(v); }},
      {"unite",
       [](const Namespace& ns, const Value& v) { ns.set_of("set").unite(ValueSet{1, v}); }},
      {"list remove", [](const Namespace& ns, const Value& v) { ns.list("list").remove(v); }},
  };
}

std::vector<Way> set_algebra() {
  return {
      {"unite", [](const Namespace& ns, const Value& v) { ns.set_of("set").unite(v); }},
      {"intersect", [](const Namespace& ns, const Value& v) { ns.set_of("set").intersect(v); }},
      {"subtract", [](const Namespace& ns, const Value& v) { ns.set_of("set").subtract(v); }},
      {"symmetric_subtract",
       [](const Namespace& ns, const Value& v) { ns.set_of("set").symmetric_subtract(v); }},
  };
}

// These take a name.
std::vector<Way> namings() {
  static constexpr auto text = [](const Value& v) { return v.as<std::string>(); };
  return {
      {"set", [](const Namespace& ns, const Value& v) { ns.set(text(v), 1); }},
      {"set of a list", [](const Namespace& ns, const Value& v) { ns.set(text(v), Array{}); }},
      {"alias", [](const Namespace& ns, const Value& v) { ns.set(text(v), ns.list("list")); }},
      {"set_many",
       [](const Namespace& ns, const Value& v) { ns.set_many({{"a", 1}, {text(v), 1}}); }},
      {"increment", [](const Namespace& ns, const Value& v) { ns.increment(text(v)); }},
      {"get_many", [](const Namespace& ns, const Value& v) { ns.get_many({"a", text(v)}); }},
      {"erase", [](const Namespace& ns, const Value& v) { ns.erase(text(v)); }},
      {"lock", [](const Namespace& ns, const Value& v) { (void)ns.try_lock(text(v)); }},
      {"path", [](const Namespace& ns, const Value& v) { ns[text(v)]["k"] = 1; }},
      {"URI", [](const Namespace&, const Value& v) { Uri::parse("tenure://d/main/" + text(v)); }},
      {"namespace in a URI", [](const Namespace&, const Value& v) { Uri::parse(text(v) + "/x"); }},
  };
}

// These read all of what is stored as "x", a list whose first element is too large by itself.
std::vector<Way> snapshots() {
  return {
      {"snapshot", [](const Namespace& ns, const Value&) { ns.list("x").snapshot(); }},
      {"nested snapshot", [](const Namespace& ns, const Value&) { ns["x"][0].snapshot(); }},
      {"pop", [](const Namespace& ns, const Value&) { ns.pop("x"); }},
      {"pop_front", [](const Namespace& ns, const Value&) { ns.list("x").pop_front(); }},
      {"sort", [](const Namespace& ns, const Value&) { ns.list("x").sort(); }},
      {"contains", [](const Namespace& ns, const Value&) { ns.list("x").contains(Array{}); }},
      {"update", [](const Namespace& ns,
                    const Value&) { ns.update("x", [](const auto&) { return Value(); }); }},
  };
}

std::vector<Way> joined(std::vector<Way> first, const std::vector<Way>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

// One refusal, which every one of the ways must give.
Refusal through(const std::vector<Way>& ways, const std::string& name, const std::string& mentions,
                const std::function<Value(const Namespace&)>& make) {
  return {name + " (" + std::to_string(ways.size()) + " ways)", mentions, [=](const Namespace& ns) {
            std::vector<Attempt> attempts;
            const auto value = std::make_shared<const Value>(make(ns));
            attempts.reserve(ways.size());
            for (const Way& way : ways)
              attempts.push_back({way.name, [=] { way.call(ns, *value); }});
            return attempts;
          }};
}

Refusal through(const std::vector<Way>& ways, const std::string& name, const std::string& mentions,
                const Make& make) {
  return through(ways, name, mentions, [=](const Namespace&) { return make(); });
}

Value copies(size_t count, const Value& value) { return Array(std::vector<Value>(count, value)); }

Value doubling_tuple() {
  Value tuple = 1;
  for (int level = 0; level < Value::max_tuple_depth; ++level) tuple = Tuple{tuple, tuple};
  return tuple;
}

// "x" is [[top]], where the named list `top` holds the one below it `fan_out` times, and so on.
Value store_chain(const Namespace& ns, int links, size_t fan_out, const Value& bottom) {
  ns.set("0", bottom);
  for (int link = 1; link <= links; ++link) {
    ns.set(std::to_string(link), copies(fan_out, ns.get(std::to_string(link - 1))));
  }
  ns.set("x", copies(1, copies(1, ns.get(std::to_string(links)))));
  return {};
}

// "x" is [[[...], [...], ...]], with 21 million elements that it owns in `lists` lists.
Value store_grown(const Namespace& ns, int64_t lists) {
  ns.set("x", copies(1, copies(lists, Array{})));
  const Array piece = counting_list(most_in_a_write);
  for (int64_t i = 0; i < 21; ++i) ns["x"][0][i % lists].list().extend(piece);
  return {};
}

}  // namespace

Array counting_list(size_t count) {
  Array list;
  list.reserve(count);
  for (size_t i = 0; i < count; ++i) list.push_back(i);
  return list;
}

ValueSet counting_set(size_t count) {
  const Array list = counting_list(count);
  return ValueSet(std::vector<Value>(list.begin(), list.end()));
}

Map counting_dict(size_t count) {
  std::vector<Map::value_type> items;
  items.reserve(count);
  for (size_t i = 0; i < count; ++i) items.emplace_back(i, i);
  return Map(std::move(items));
}

Value tower(int levels, size_t copies) {
  Value value = 1;
  for (int level = 0; level < levels; ++level) value = Array(std::vector<Value>(copies, value));
  return value;
}

Refusals quick_refusals() {
  const std::vector<Way> writes = joined(assignments(), other_writes());
  const std::vector<Way> everything = joined(writes, keys_and_members());
  const Way to_text{"to_json", [](const Namespace&, const Value& v) { to_json(v); }};
  const Way parse{"from_json",
                  [](const Namespace&, const Value& v) { from_json(v.as<std::string>()); }};
  const Way wrap{"Value", [](const Namespace&, const Value& v) { copies(1, v); }};
  const Way push{"push_back", [](const Namespace& ns, const Value& v) { ns["list"].push_back(v); }};
  return {
      through(namings(), "a name of 1,025 bytes", "1024", [] { return std::string(1025, 'n'); }),
      through({wrap, push}, "513 levels", "512", [] { return tower(512, 1); }),
      through({parse}, "a million levels of JSON", "512",
              [] { return std::string(1'000'000, '['); }),
      through(everything, "bytes past 256 MiB", "256 MiB",
              [] { return Bytes{std::string(most_in_a_scalar + 1, 'b')}; }),
      through(joined(everything, {to_text}), "a tuple of 2^32 fields", "256 MiB", doubling_tuple),
      through(writes, "long scalars before one too long", "256 MiB",
              [] {
                Array scalars = copies(1000, Bytes{std::string(size_t{1} << 20U, 'b')}).as<Array>();
                scalars.push_back(Tuple(std::vector<Value>(257, scalars[0])));
                return scalars;
              }),
      through(assignments(), "20,000,001 elements", "20000000",
              [] { return Array{copies(20'000, counting_list(999))}; }),
      through(other_writes(), "1,000,001 elements", "1000000",
              [] { return Array{copies(1000, counting_list(999))}; }),
      through(joined(writes, {to_text}), "2^500 elements", "elements",
              [] { return tower(500, 2); }),
      through(assignments(), "a shared child, too often", "20000000",
              [] { return copies(20'001, Value::shared(counting_dict(999))); }),
      through(snapshots(), "a snapshot of 2^40 elements", "20000000",
              [](const Namespace& ns) { return store_chain(ns, 40, 2, Array{1}); }),
      through(snapshots(), "a snapshot of 201 times 100,000", "20000000",
              [](const Namespace& ns) { return store_chain(ns, 1, 201, counting_list(100'000)); }),
      through(snapshots(), "a snapshot of 520 levels", "512",
              [](const Namespace& ns) { return store_chain(ns, 20, 1, tower(500, 1)); }),
  };
}

Refusals full_size_refusals() {
  const std::vector<Way> reorder{
      {"sort", [](const Namespace& ns, const Value&) { ns.list("x").sort(); }},
      {"reverse", [](const Namespace& ns, const Value&) { ns.list("x").reverse(); }}};
  const auto stored = [](const Make& make) {
    return [=](const Namespace& ns) {
      ns.set("x", make());
      return ns.get("x");
    };
  };
  const auto members = [] { return counting_set(most_in_a_write + 1); };
  return {
      through(assignments(), "a string past 256 MiB", "256 MiB",
              [] { return std::string(most_in_a_scalar + 1, 's'); }),
      through(assignments(), "a flat 20,000,001", "20000000",
              [] { return counting_list(most_in_a_tree + 1); }),
      through(joined(other_writes(), set_algebra()), "a set of 1,000,001", "1000000", members),
      through(set_algebra(), "a stored set of 1,000,001", "1000000", stored(members)),
      through(reorder, "a stored list of 1,000,001", "1000000",
              stored([] { return counting_list(most_in_a_write + 1); })),
      through(snapshots(), "a nested list of 21 million", "20000000",
              [](const Namespace& ns) { return store_grown(ns, 1); }),
      through(snapshots(), "21 nested lists of a million", "20000000",
              [](const Namespace& ns) { return store_grown(ns, 21); }),
  };
}

std::vector<CommandRefusal> command_refusals() {
  const std::string name(1025, 'n');
  const std::string gigabyte = " | head -c 1000000000";
  const std::string elements = "echo [; yes 0,0,0,0,0,0,0,0," + gigabyte;
  return {
      {"a name of 1,025 bytes", "1024", "echo 1", "set main/" + name + " -", 0},
      {"a gigabyte of levels", "512", "yes [" + gigabyte, "set main/x -", 0},
      {"a gigabyte of typed levels", "512", "yes [" + gigabyte, "set main/x - --typed", 0},
      {"a gigabyte of elements", "20000000", elements, "set main/x --file /dev/stdin", 43},
      {"the same, pushed", "1000000", elements, "push main/x -", 3},
      {"the same, typed, into a slot", "1000000", elements, "set main/x/k - --typed", 3},
      {"a gigabyte of string", "256 MiB", R"(printf '["'; tr '\0' s </dev/zero)" + gigabyte,
       "set main/x -", 256},
  };
}

}  // namespace tenure::test
