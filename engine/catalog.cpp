#include "catalog.h"

#include "layout/head.h"
#include "names/listing.h"
#include "runtime/random.h"

#include <algorithm>

namespace tenure::engine {
namespace {

std::vector<std::string> sorted_members(Store& store, std::string_view key) {
  const Replies replies = store.call(Op::smembers, key);
  std::vector<std::string> names;
  for (const Reply& name : replies[0].items()) names.emplace_back(name.text());
  std::ranges::sort(names);
  return names;
}

[[noreturn]] void throw_no_domain(std::string_view domain) {
  throw NotFound(cat("the store has no domain ", domain));
}

Replies read_settings(const Space& space) {
  return space.store().call(Op::hmget, space.keys().settings(), field::policy, field::fence);
}

// Returns false, and deletes nothing, unless the namespace's record still has this mark.
bool delete_keys(const Space& space, std::span<const std::string> page, std::string_view mark) {
  const Keys& keys = space.keys();
  std::vector<std::string> doomed;
  for (const std::string& rest : page) doomed.push_back(cat(keys.prefix(), rest));
  std::erase(doomed, keys.settings());
  if (doomed.empty()) return true;
  Batch batch;
  batch.guard(expect::equals(mark), Op::hget, keys.settings(), field::policy);
  batch.add(Op::unlink, doomed);
  return !space.store().run(batch).refused();
}

// Raises the domain's record of fencing tokens, so that a namespace of the same name goes on from
// it.
void keep_fence(const Space& space, int64_t fence) {
  const std::string key = domain_key(space.domain_name());
  for (std::string seen; to_integer(seen).value_or(0) < fence;) {
    Batch batch;
    batch.guard(expect::present(), Op::hget, key, field::format);
    batch.guard(expect::equals_or_absent(seen), Op::hget, key, field::fence);
    batch.add(Op::hset, key, field::fence, fence);
    batch.mark_as_freeing_memory();
    const Replies replies = space.store().run(batch);
    if (replies.failed_guard() != 1) return;
    seen = replies.found().text();
  }
}

// Passes over those that are not marked as being deleted.
void finish_deletions(const Spaces& candidates) {
  struct Deletion {
    std::string mark;
    int64_t fence;
    bool is_ours = true;  // Until another process turns out to have finished it.
  };
  Spaces spaces;
  std::vector<Deletion> deletions;
  for (const auto& space : candidates) {
    const Replies settings = read_settings(*space);
    const std::span<const Reply> fields = settings[0].items();
    if (!fields[0].text().starts_with(Space::deleting_prefix)) continue;
    spaces.push_back(space);
    deletions.push_back({std::string(fields[0].text()), to_integer(fields[1].text()).value_or(0)});
  }
  const auto remove_all = [&](DomainScan::Of what, const auto& remove) {
    DomainScan scan(spaces, what);
    for (DomainScan::Page page; scan.next(page);) {
      Deletion& deletion = deletions[page.space];
      deletion.is_ours = deletion.is_ours && remove(*spaces[page.space], page.keys, deletion.mark);
    }
  };
  // Erasing the names takes each object whole, and leaves nothing that a handle could write to.
  remove_all(DomainScan::Of::names, erase_names);
  remove_all(DomainScan::Of::keys, delete_keys);
  for (size_t i = 0; i < spaces.size(); ++i) {
    if (!deletions[i].is_ours) continue;
    keep_fence(*spaces[i], deletions[i].fence);
    const std::string& key = spaces[i]->keys().settings();
    Batch batch;
    batch.guard(expect::equals(deletions[i].mark), Op::hget, key, field::policy);
    batch.add(Op::unlink, key);
    spaces[i]->store().run(batch);
  }
}

// Returns false if it is missing, or marked already.
bool mark_as_deleting(const Space& space) {
  const std::string& key = space.keys().settings();
  Batch batch;
  batch.guard(expect::present(), Op::hget, key, field::policy);
  batch.guard(expect::lacks_prefix(Space::deleting_prefix), Op::hget, key, field::policy);
  batch.add(Op::hset, key, field::policy, cat(Space::deleting_prefix, random_token()));
  batch.mark_as_freeing_memory();
  return !space.store().run(batch).refused();
}

void list_namespace(const Space& space) {
  const std::string_view domain = space.domain_name();
  Batch batch;
  batch.guard(expect::present(), Op::hget, domain_key(domain), field::format);
  batch.add(Op::sadd, namespaces_key(domain), space.name());
  if (space.store().run(batch).refused()) throw_no_domain(domain);
}

}  // namespace

Policy read_domain(Store& store, std::string_view domain) {
  const Replies replies =
      store.call(Op::hmget, domain_key(domain), field::format, field::policy, field::copy);
  const std::span<const Reply> fields = replies[0].items();
  if (!fields[2].is_nil()) {
    throw Unavailable(cat("the domain ", domain,
                          " is an incomplete copy: a copy or an import is still running, was "
                          "interrupted or failed. Let it finish, run it again, or run tenure "
                          "discard-copy"));
  }
  if (fields[0].is_nil()) throw_no_domain(domain);
  const std::optional<int64_t> format = to_integer(fields[0].text());
  if (format > format_version) {
    throw InvalidArgument(cat("the domain ", domain, " has the stored format ", *format,
                              ", and this version of Tenure reads up to ", format_version));
  }
  const std::optional<Policy> policy = decode_policy(fields[1].text());
  if (!format || !policy) throw Corruption(cat("the record of the domain ", domain, " is damaged"));
  return *policy;
}

void create_domain_if_missing(Store& store, std::string_view domain, const Policy& default_policy) {
  const std::string key = domain_key(domain);
  if (store.contains(key)) return;
  store.call(Op::sadd, domains_key, domain);
  Batch batch;
  batch.guard(expect::absent(), Op::hget, key, field::format);
  batch.guard(expect::absent(), Op::hget, key, field::copy);
  batch.add(Op::hset, key, field::format, format_version, field::policy,
            encode_policy(default_policy));
  store.run(batch);
}

void write_domain_default(Store& store, std::string_view domain, const Policy& default_policy) {
  Batch batch;
  batch.guard(expect::present(), Op::hget, domain_key(domain), field::format);
  batch.add(Op::hset, domain_key(domain), field::policy, encode_policy(default_policy));
  if (store.run(batch).refused()) throw_no_domain(domain);
}

void remove_domain(Store& store, std::string_view domain) {
  Batch batch;
  batch.guard(expect::absent(), Op::hget, domain_key(domain), field::copy);
  batch.add(Op::unlink, domain_key(domain), namespaces_key(domain));
  if (!store.run(batch).refused()) unlist_domain(store, domain);
}

void unlist_domain(Store& store, std::string_view domain) {
  store.call(Op::srem, domains_key, domain);
  // Another process may have created it again in between.
  if (store.contains(domain_key(domain))) store.call(Op::sadd, domains_key, domain);
}

std::vector<std::string> listed_domains(Store& store) {
  std::vector<std::string> names = sorted_members(store, domains_key);
  std::erase_if(names, [&](const std::string& name) {
    return store.call(Op::hget, domain_key(name), field::format)[0].is_nil();
  });
  return names;
}

std::vector<std::string> listed_namespaces(Store& store, std::string_view domain) {
  return sorted_members(store, namespaces_key(domain));
}

std::optional<Policy> read_namespace(const Space& space) {
  const Replies settings = read_settings(space);
  const Reply& policy = settings[0].items()[0];
  if (policy.is_nil() || policy.text().starts_with(Space::deleting_prefix)) return std::nullopt;
  return space.learn_default(policy);
}

void create_namespace_if_missing(const std::shared_ptr<const Space>& space,
                                 const std::optional<Policy>& default_policy) {
  Store& store = space->store();
  finish_deletions({space});
  const Policy policy = default_policy.value_or(read_domain(store, space->domain_name()));
  const Replies fence = store.call(Op::hget, domain_key(space->domain_name()), field::fence);
  list_namespace(*space);
  Batch batch;
  batch.guard(expect::absent(), Op::hget, space->keys().settings(), field::policy);
  batch.add(Op::hset, space->keys().settings(), field::policy, encode_policy(policy), field::fence,
            to_integer(fence[0].text()).value_or(0));
  store.run(batch);
  // A deletion that ended just now may have taken the name off the list again.
  list_namespace(*space);
}

size_t remove_namespaces(const Spaces& spaces) {
  size_t were_there = 0;
  for (const auto& space : spaces) were_there += mark_as_deleting(*space) ? 1 : 0;
  finish_deletions(spaces);
  for (const auto& space : spaces) {
    space->store().call(Op::srem, namespaces_key(space->domain_name()), space->name());
    if (space->store().contains(space->keys().settings())) list_namespace(*space);
  }
  return were_there;
}

}  // namespace tenure::engine
