// Reads a page of keys, and finds the rules that apply to each.

#include "upkeep/rules.h"

#include "graph/settlement.h"
#include "graph/snapshot.h"
#include "layout/names.h"

namespace tenure::engine {

std::vector<Finding> Rules::check(std::span<const std::string> keys) {
  const std::vector<StoredKey> page = load_page(reader_, keys);
  prefetch(page);
  for (const StoredKey& key : page) {
    key_ = cat(key.kind, key.name);
    check_key(key);
  }
  reader_.fetch();
  for (Deferred& rule : std::exchange(deferred_, {})) {
    if (!rule.holds(*rule.answer)) findings_.push_back(std::move(rule.otherwise));
  }
  return std::exchange(findings_, {});
}

// Reads for a whole page in a few round trips what the rules would read object by object.
void Rules::prefetch(std::span<const StoredKey> page) {
  std::vector<const Node*> containers;
  std::vector<const Reply*> member_sets;
  for (const StoredKey& key : page) {
    const Record& record = reader_.record(key.name);
    if (key.kind == key_kind::members) {
      if (const Node* root = reader_.node(key.name)) member_sets.push_back(&want_members(*root));
    }
    if (key.kind != key_kind::record) continue;
    if (!record.is(Head::Kind::root) && !record.is(Head::Kind::member)) continue;
    const Node* node = reader_.named(key.name);
    if (node == nullptr) continue;
    containers.push_back(node);
    reader_.want_elements(*node->record, node->type);
    reader_.want_referrers(*node->record);
  }
  reader_.fetch();
  std::vector<std::string_view> ids;
  for (const Reply* members : member_sets) {
    for (const Reply& member : members->items()) ids.push_back(member.text());
  }
  for (const Node* node : containers) collect_targets(reader_.elements(*node), ids);
  reader_.want_nodes(ids);
  prefetch_holders(std::move(containers));
  reader_.load_nodes(ids);
}

// The elements of those that hold these containers, and the referrers of all above them.
void Rules::prefetch_holders(std::vector<const Node*> level) {
  for (bool is_first = true; !level.empty(); is_first = false) {
    std::vector<std::string_view> ids;
    for (const Node* node : level) {
      const std::span<const Reply> entries = reader_.referrers(*node);
      collect_container_referrers(entries, ids);
      for (size_t i = 0; i < entries.size(); i += 2) reader_.want(entries[i].text());
    }
    reader_.load_nodes(ids);
    level.clear();
    for (const std::string_view id : ids) {
      const Node* holder = reader_.node(id);
      if (holder == nullptr) continue;
      if (is_first) reader_.want_elements(*holder->record, holder->type);
      if (holder->record->referrers != nullptr) continue;
      reader_.want_referrers(*holder->record);
      level.push_back(holder);
    }
  }
}

const Reply& Rules::want_members(const Node& root) {
  const Reply*& members = members_[&root];
  if (members == nullptr) members = &reader_.want_reply(Op::smembers, keys_.members(root.id));
  return *members;
}

void Rules::check_key(const StoredKey& key) {
  if (is_garbage(reader_, key)) return check_leftover(key);
  if (key.kind == key_kind::members) return check_members(key);
  if (key.kind != key_kind::record) return;
  const Record& record = reader_.record(key.name);
  const Node* node = reader_.named(key.name);
  if (node == nullptr) return;
  if (record.is(Head::Kind::alias)) return check_alias(record, *node);
  if (node->was_root()) {
    check_lifetime(*node);
  } else {
    check_place(*node);
  }
  if (node->is_container()) {
    check_elements(*node);
    check_referrers(*node);
  } else {
    const Reply& value = reader_.want_fact(Op::hget, record.key, field::value);
    expect(
        value,
        [this, name = record.name](const Reply& text) {
          decode_stored(reader_.space(), name, text.text());
          return true;
        },
        "");
  }
}

void Rules::expect(const Reply& answer, std::function<bool(const Reply&)> holds,
                   std::string otherwise) {
  deferred_.push_back({&answer, std::move(holds), {key_, std::move(otherwise)}});
}

std::function<bool(const Reply&)> Rules::is_number(int64_t number) {
  return [number](const Reply& answer) { return answer.integer() == number; };
}

void Rules::expect_member(const std::string& set, std::string_view member, std::string otherwise) {
  expect(reader_.want_fact(Op::sismember, set, member), is_number(1), std::move(otherwise));
}

// Garbage is in order while the reclaimer is going to find it.
void Rules::check_leftover(const StoredKey& key) {
  const Record& record = reader_.record(key.name);
  if (key.kind == key_kind::elements && !record.is(Head::Kind::member)) {
    return expect(reader_.want_fact(Op::exists, keys_.elements(key.name)), is_number(0),
                  "it has elements, but its record is missing");
  }
  if (key.kind != key_kind::record || !is_anonymous(key.name)) return;
  const bool is_member = record.is(Head::Kind::member);
  expect(
      reader_.want_fact(Op::zscore, keys_.due(), is_member ? record.head.id : record.name),
      [](const Reply& due) { return !due.is_nil(); },
      cat("the record of its tree's root, ", record.head.name, ", is missing"));
}

void Rules::check_members(const StoredKey& key) {
  const Node* root = reader_.node(key.name);
  if (root == nullptr) return;
  for (const Reply& entry : want_members(*root).items()) {
    const std::string_view id = entry.text();
    const Node* member = reader_.node(id);
    if (member != nullptr && member->was.root == root) continue;
    expect(reader_.want_fact(Op::sismember, keys_.members(key.name), id), is_number(0),
           cat("the member ", id, " of ", root->was.name, " is missing or in another tree"));
  }
}

}  // namespace tenure::engine
