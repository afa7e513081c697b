// The rows of the survey in object_survey.cpp.

#include <benchmark/benchmark.h>
#include <tenure/inspect.h>
#include <tenure/json_lines.h>

#include <sstream>

#include "object_scene.h"

namespace tenure::bench {
namespace {

using namespace std::chrono_literals;
using In = ObjectScene&;

template <class Range>
void walk(const Range& range) {
  for (const auto& item : range) benchmark::DoNotOptimize(&item);
}

Value same(const std::optional<Value>& value) { return value.value(); }

void add_name(In in) { in.crowd.set("it", 1); }
void add_tree(In in) { in.crowd.set("it", in.deep_job); }
void drop_name(In in) { in.crowd.erase("it"); }
void push(In in) { in.list.push_back(in.text); }
void pop(In in) { in.list.pop_back(); }
void push_job(In in) { in.jobs.push_back(in.job); }
void pop_job(In in) { in.jobs.erase(-1); }
void push_done(In in) { in.done.push_front(in.job); }
void add_key(In in) { in.dict.set("it", 1); }
void add_record(In in) { in.records.set("it", in.job); }
void drop_record(In in) { in.records.erase("it"); }
void add_member(In in) { in.set.unite(in.few); }
void copy_jobs(In in) { in.scratch.set("it", in.plain_jobs); }
void copy_set(In in) { in.scratch.set("it", in.plain_set); }
void drop_copy(In in) { in.scratch.erase("it"); }

// Erasing a tree leaves its members for the reclaimer.
void make_small_trees(In in) {
  for (int64_t i = 0; i < in.size / 100; ++i) in.scratch.set("it", in.deep_job, Policy::ttl(1h));
}
void reclaim(In in) { in.reclaim(); }

void fill_scratch(In in) {
  const Map& items = in.plain_dict.as<Map>();
  std::vector<Namespace::Entry> entries;
  for (auto item = items.begin(); std::ssize(entries) < in.containers; ++item) {
    entries.emplace_back(item->first.as<std::string>(), item->second);
  }
  in.scratch.set_many(entries);
}

void share_widely(In in) {
  in.scratch.erase("fans");
  in.scratch.set("it", Array{in.job});
  const Value fan = Array{in.scratch.list("it").get(0)};
  in.scratch.set("fans", Array(std::vector<Value>(static_cast<size_t>(in.containers), fan)));
}

void ignore(const Description& one) { benchmark::DoNotOptimize(&one); }
void inspect_names(In in) { Inspector(in.domain, "crowd").describe_each(in.crowd.names(), ignore); }
void inspect_entries(In in) {
  const Inspector inspector(in.domain, "main");
  inspector.describe_entries(inspector.describe("records").value(), SIZE_MAX, ignore);
}

void export_lines(In in) {
  std::ostringstream out;
  export_domain(in.domain.store(), in.domain.name(), out);
  in.lines = std::move(out).str();
}
void import_lines(In in) {
  std::istringstream lines(in.lines);
  import_domain(in.domain.store(), lines, {.domain = "imported"});
}
void drop_import(In in) { Domain::open(in.domain.store(), "imported").destroy(); }

constexpr auto constant = std::to_array<Feature>({
    {"domain.stats", [](In in) { in.domain.stats(); }},
    {"ns.get", [](In in) { in.crowd.get(in.key()); }},
    {"ns.find_absent", [](In in) { in.crowd.find("absent"); }},
    {"ns.contains", [](In in) { in.crowd.contains(in.key()); }},
    {"ns.get_many", [](In in) { in.crowd.get_many({in.key(), in.key(), in.key()}); }},
    {"ns.get_or_create", [](In in) { in.crowd.get_or_create("it", in.job); }, drop_name},
    {"ns.set", [](In in) { in.crowd.set(in.key(), 1); }},
    {"ns.set_with_ttl", [](In in) { in.crowd.set("it", 1, Policy::ttl(1h)); }, drop_name},
    {"ns.set_leased", [](In in) { in.crowd.set("it", 1, in.lease); }, drop_name},
    {"ns.set_dict", [](In in) { in.crowd.set("it", in.job); }},
    {"ns.set_tree", add_tree},
    {"ns.set_many", [](In in) { in.crowd.set_many({{in.key(), 1}, {in.key(), 2}}); }},
    {"ns.set_if_absent", [](In in) { in.crowd.set_if_absent("it", 1); }, drop_name},
    {"ns.increment", [](In in) { in.crowd.increment(in.key()); }},
    {"ns.update", [](In in) { in.crowd.update(in.key(), same); }},
    {"ns.update_tree", [](In in) { in.crowd.update("it", same); }, add_tree},
    {"ns.erase", drop_name, add_name},
    {"ns.erase_tree", drop_name, add_tree},
    {"ns.pop", [](In in) { in.crowd.pop("it"); }, add_name},
    {"ns.pop_tree", [](In in) { in.crowd.pop("it"); }, add_tree},
    {"ns.dict", [](In in) { in.ns.dict("records"); }},
    {"ns.default_policy", [](In in) { in.crowd.set_default_policy(in.crowd.default_policy()); }},
    {"ns.lock", [](In in) { in.crowd.lock(in.key()).unlock(); }},
    {"ns.grant_lease", [](In in) { in.crowd.grant_lease(1h).revoke(); }},

    {"alias.make", [](In in) { in.ns.set("it", in.popular); }, [](In in) { in.ns.erase("it"); }},
    {"alias.erase", [](In in) { in.ns.erase("it"); }, [](In in) { in.ns.set("it", in.popular); }},
    {"alias.fetch", [](In in) { in.ns.get("alias"); }},
    {"alias.write", [](In in) { in.alias.set("n", 1); }},

    {"object.exists", [](In in) { in.member.exists(); }},
    {"object.uri", [](In in) { in.member.uri(); }},
    {"object.resolve", [](In in) { in.domain.resolve(in.member.uri()); }},
    {"object.owner", [](In in) { in.member.owner(); }},
    {"object.updated_at", [](In in) { in.member.updated_at(); }},
    {"object.equals", [](In in) { benchmark::DoNotOptimize(in.alias == in.records); }},
    {"object.has_referrers", [](In in) { in.popular.has_referrers(); }},
    {"object.value", [](In in) { in.scalar.value(); }},
    {"object.set_value", [](In in) { in.scalar.set_value(2); }},
    {"object.remaining_ttl", [](In in) { in.member.remaining_ttl(); }},
    {"object.expire_in", [](In in) { in.jobs.expire_in(1h); }, [](In in) { in.jobs.persist(); }},
    {"object.persist", [](In in) { in.jobs.persist(); }, [](In in) { in.jobs.expire_in(1h); }},
    {"object.refresh_ttl", [](In in) { in.list.refresh_ttl(); },
     [](In in) { in.list.expire_in(1h); }},
    {"object.lock", [](In in) { in.member.lock().unlock(); }},
    {"object.snapshot_member", [](In in) { in.records["log"].snapshot(); },
     [](In in) { in.records["log"]["lines"].list().clear(); }},

    {"list.size", [](In in) { in.list.size(); }},
    {"list.get", [](In in) { in.list.get(in.size / 2); }},
    {"list.set", [](In in) { in.list.set(in.size / 2, in.text); }},
    {"list.slice", [](In in) { in.list.slice(-10); }},
    {"list.swap", [](In in) { in.list.swap(1, -2); }},
    {"list.push", push, pop},
    {"list.pop", pop, push},
    {"list.wait_pop", [](In in) { in.list.wait_pop_back(1s); }, push},
    {"list.extend", [](In in) { in.list.extend({in.text}); }, pop},
    {"list.move_to", [](In in) { in.list.move_to(in.list); }},
    {"list.insert_near_front", [](In in) { in.list.insert(2, in.text); }, pop},
    {"list.insert_near_back", [](In in) { in.list.insert(-2, in.text); }, pop},
    {"list.erase_near_front", [](In in) { in.list.erase(2); }, push},
    {"list.erase_near_back", [](In in) { in.list.erase(-2); }, push},
    {"list.remove_first", [](In in) { in.list.remove(1); }, [](In in) { in.list.push_front(1); }},
    {"list.get_nested", [](In in) { in.jobs.get(in.place()); }},
    {"list.set_nested", [](In in) { in.jobs.set(in.place(), in.job); }},
    {"list.push_nested", push_job, pop_job},
    {"list.pop_nested", [](In in) { in.jobs.pop_front(); }, push_job},
    {"list.pop_deep", [](In in) { in.jobs.pop_back(); },
     [](In in) { in.jobs.push_back(in.deep_job); }},
    {"list.erase_nested", pop_job, push_job},
    {"list.move_nested", [](In in) { in.jobs.move_to(in.done); }, push_job},
    {"list.clear_nested", [](In in) { in.done.clear(); }, push_done},
    {"list.push_shared", [](In in) { in.done.push_front(in.popular); },
     [](In in) { in.done.clear(); }},
    {"list.erase_shared", [](In in) { in.done.erase(0); },
     [](In in) { in.done.push_front(in.popular); }},

    {"dict.get", [](In in) { in.dict.get(in.key()); }},
    {"dict.contains", [](In in) { in.dict.contains(in.key()); }},
    {"dict.get_many", [](In in) { in.dict.get_many({in.key(), in.key(), in.key()}); }},
    {"dict.set", [](In in) { in.dict.set(in.key(), 1); }},
    {"dict.set_if_absent", [](In in) { in.dict.set_if_absent("it", 1); },
     [](In in) { in.dict.erase("it"); }},
    {"dict.merge", [](In in) { in.dict.merge({{in.key(), 1}, {in.key(), 2}}); }},
    {"dict.change_if",
     [](In in) { in.dict.change_if({.if_absent = {"no"}, .set = {{in.key(), 1}}}); }},
    {"dict.increment", [](In in) { in.dict.increment(in.key()); }},
    {"dict.erase", [](In in) { in.dict.erase("it"); }, add_key},
    {"dict.pop", [](In in) { in.dict.pop("it"); }, add_key},
    {"dict.merge_beside_nested", [](In in) { in.records.merge({{"n", 1}, {"m", 2}}); }},
    {"dict.get_nested", [](In in) { in.records.get(in.place()); }},
    {"dict.add_nested", add_record, drop_record},
    {"dict.replace_nested", add_record, add_record},
    {"dict.set_if_absent_nested", [](In in) { in.records.set_if_absent("it", in.job); },
     drop_record},
    {"dict.erase_nested", drop_record, add_record},
    {"dict.pop_nested", [](In in) { in.records.pop("it"); }, add_record},

    {"set.contains", [](In in) { in.set.contains(in.key()); }},
    {"set.insert", [](In in) { in.set.insert("a"); }, [](In in) { in.set.erase("a"); }},
    {"set.erase", [](In in) { in.set.erase("a"); }, add_member},
    {"set.pop", [](In in) { in.set.pop(); }, [](In in) { in.set.insert(++in.turn); }},
    {"set.unite", add_member, [](In in) { in.set.erase("a"); }},
    {"set.subtract", [](In in) { in.set.subtract(in.few); }, add_member},
    {"set.symmetric_subtract", [](In in) { in.set.symmetric_subtract(in.few); }},
    {"set.intersection_with", [](In in) { in.set.intersection_with(in.few); }},
    {"set.intersection_with_large", [](In in) { in.ns.set_of("few").intersection_with(in.set); },
     [](In in) { in.ns.set("few", in.few); }},

    {"path.get", [](In in) { in.ns["records"][in.place()]["id"].get(); }},
    {"path.set", [](In in) { in.ns["records"][in.place()]["id"] = 8; }},
    {"path.increment", [](In in) { in.ns["records"][in.place()]["id"].increment(); }},
    {"path.push", [](In in) { in.ns["records"]["log"]["lines"].push_back(1); }},
    {"path.pop", [](In in) { in.ns["records"]["log"]["lines"].pop_back(); },
     [](In in) { in.records["log"]["lines"].push_back(1); }},
});

constexpr auto linear = std::to_array<Feature>({
    {"ns.size", [](In in) { in.crowd.size(); }},
    // A scan passes over the keys of other namespaces.
    {"ns.size_beside_large", [](In in) { in.quiet.size(); }},
    {"ns.names", [](In in) { in.crowd.names(); }},
    {"ns.iterate", [](In in) { walk(in.crowd); }},
    {"ns.clear", [](In in) { in.scratch.clear(); }, fill_scratch},
    {"ns.store_list", [](In in) { in.scratch.set("it", in.plain_list); }, drop_copy},
    {"ns.store_dict", [](In in) { in.scratch.set("it", in.plain_dict); }, drop_copy},
    {"ns.store_set", copy_set, drop_copy},
    {"ns.store_nested", copy_jobs, drop_copy},
    {"ns.store_small_trees", make_small_trees},
    {"ns.erase_nested", drop_copy, copy_jobs},

    {"object.referrers", [](In in) { in.popular.referrers(); }},
    {"object.release_shared", [](In in) { in.scratch.list("it").erase(0); }, share_widely},
    {"object.take_ownership", [](In in) { in.scratch.object("heir").take_ownership(); },
     [](In in) {
       drop_copy(in);
       in.scratch.erase("heir");
       copy_jobs(in);
       in.scratch.set("heir", in.scratch.get("it"));
     }},

    {"list.snapshot", [](In in) { in.list.snapshot(); }},
    {"list.iterate", [](In in) { walk(in.list); }},
    {"list.contains", [](In in) { in.list.contains("absent"); }},
    {"list.count", [](In in) { in.list.count(in.text); }},
    {"list.insert_and_erase",
     [](In in) { in.list.insert(in.size / 2, 1), in.list.erase(in.size / 2); }},
    {"list.reverse", [](In in) { in.list.reverse(); }},
    {"list.sort", [](In in) { in.list.sort(); }},
    {"list.snapshot_nested", [](In in) { in.jobs.snapshot(); }},
    {"list.iterate_nested", [](In in) { walk(in.jobs); }},
    {"list.contains_nested", [](In in) { in.jobs.contains(in.deep_job); }},
    {"list.clear_many_nested", [](In in) { in.scratch.list("it").clear(); }, copy_jobs},

    {"dict.snapshot", [](In in) { in.dict.snapshot(); }},
    {"dict.keys", [](In in) { in.dict.keys(); }},
    {"dict.items", [](In in) { in.dict.items(); }},
    {"dict.iterate", [](In in) { walk(in.dict); }},
    {"dict.shallow_copy_nested", [](In in) { in.records.shallow_copy(); }},

    {"set.snapshot", [](In in) { in.set.snapshot(); }},
    {"set.iterate", [](In in) { walk(in.set); }},
    {"set.union_with", [](In in) { in.set.union_with(in.few); }},
    {"set.difference_with", [](In in) { in.set.difference_with(in.set); }},
    {"set.intersect", [](In in) { in.scratch.set_of("it").intersect(in.few); }, copy_set},

    {"json.write", [](In in) { to_json(in.plain_jobs); }},
    {"json.read", [](In in) { from_json(in.json); }},

    {"upkeep.reclaim_large_tree", reclaim, [](In in) { copy_jobs(in), drop_copy(in); }},
    {"upkeep.reclaim_small_trees", reclaim, make_small_trees},
    {"upkeep.gc", [](In in) { in.domain.run_gc(); }},
    {"upkeep.check", [](In in) { in.domain.check(); }},

    {"inspect.names", inspect_names},
    {"inspect.entries", inspect_entries},
    {"lines.export", export_lines},
    {"lines.import", import_lines, export_lines, drop_import},
});

}  // namespace

std::span<const Feature> constant_features() { return constant; }
std::span<const Feature> linear_features() { return linear; }

}  // namespace tenure::bench
