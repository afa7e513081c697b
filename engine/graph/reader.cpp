#include "graph/reader.h"

#include "layout/as_found.h"
#include "layout/slot.h"

#include <algorithm>

namespace tenure::engine {
namespace {

// Reads in one round trip: enough for thousands of containers, and some 20 ms of a Redis's time.
constexpr size_t most_reads = 12'000;
// Guards ride along with a fetch while they are about as few as its reads. That saves the round
// trip that would check them at the end, and keeps the total work linear.
constexpr size_t free_guards = 24;
// In one round trip that only checks them.
constexpr size_t most_guards = 20'000;

}  // namespace

void collect_targets(std::span<const Reply> slots, std::vector<std::string_view>& ids) {
  for (const Reply& slot : slots) {
    if (const std::string_view id = target_of(slot.text()); !id.empty()) ids.push_back(id);
  }
}

Record& Reader::want(std::string_view name) {
  if (const auto known = records_.find(name); known != records_.end()) return known->second;
  make_room();
  const std::string_view key = keep(keys().record(name));
  name = key.substr(key.size() - name.size());
  Record& record = records_.try_emplace(name, Record{name, key}).first->second;
  reads_.add(Op::hmget, Borrowed{key}, field::head, field::owner, field::rev, field::refrev,
             field::nests, field::tracked, field::hold, field::created, field::updated);
  reads_.add(Op::pexpiretime, Borrowed{key});
  pending_.push_back({Pending::Kind::record, nullptr, &record});
  return record;
}

void Reader::take_record(Record& record, const Reply& fields, const Reply& deadline) {
  const Reply* next = fields.items().data();
  const bool exists = !next->is_nil();
  for (std::string_view* text :
       {&record.head_text, &record.owner, &record.rev, &record.refrev, &record.nests,
        &record.tracked, &record.hold, &record.created, &record.updated}) {
    *text = (next++)->text();
  }
  if (exists) record.head = Head::parse(record.head_text);
  record.deadline = deadline.integer();
  record.loaded_in = fetches_;
  batch_.guard(exists ? expect::equals(record.head_text) : expect::absent(), Op::hget,
               Borrowed{record.key}, Borrowed{field::head});
  if (record.is(Head::Kind::root) || record.is(Head::Kind::scalar) ||
      record.is(Head::Kind::lease)) {
    trees_.push_back(&record);
  }
}

void Reader::make_room() {
  if (reads_.view().commands.size() >= most_reads) fetch();
}

const Reply& Reader::expect_reply(Pending::Kind kind) {
  Reply* reply = std::construct_at(arena_.allocate<Reply>(1));
  pending_.push_back({kind, reply, nullptr});
  return *reply;
}

void Reader::fetch() {
  if (pending_.empty()) return;
  const std::span<const Command> reads = reads_.view().commands;
  std::span<const Guard> guards = batch_.view().guards;
  consistent_ = guards_ == Guards::on && guards.size() <= free_guards + reads.size();
  if (!consistent_) guards = {};
  Replies& replies = replies_.emplace_front();
  space_.read({guards, reads}, replies, subject_);
  if (met_a_writer(replies)) throw Conflict{};

  ++fetches_;
  size_t index = 0;
  for (const Pending& pending : pending_) {
    const Reply& reply = replies[index];
    if (pending.kind == Pending::Kind::record) {
      take_record(*pending.record, reply, replies[++index]);
    } else {
      *pending.reply = reply;
    }
    if (pending.kind == Pending::Kind::fact)
      guard_answer(reply, reads[index].op, reads[index].args);
    ++index;
  }
  pending_.clear();
  reads_.clear();
}

// A guard fails with an error on a key of the wrong type. A name's head is guarded before its other
// keys, so no writer explains that, and trying again would not help.
bool Reader::met_a_writer(const Replies& replies) const {
  if (replies.refused() && replies.found().kind() == Reply::Kind::error) {
    throw_failure(replies.found(), space_.describe(subject_));
  }
  return replies.refused();
}

Record& Reader::record(std::string_view name) {
  Record& record = want(name);
  if (!record.is_loaded()) fetch();
  if (record.is(Head::Kind::damaged)) {
    throw Corruption(cat(space_.describe(name), ": its record is damaged"));
  }
  return record;
}

void Reader::rely_on(Record& record, Record::Part part) {
  const auto bit = static_cast<uint8_t>(1U << static_cast<unsigned>(part));
  if ((record.guarded & bit) != 0) return;
  record.guarded |= bit;
  if (record.loaded_in != fetches_) consistent_ = false;
  const auto guard = [&](std::string_view name, std::string_view found) {
    batch_.guard(as_found(found), Op::hget, Borrowed{record.key}, Borrowed{name});
  };
  switch (part) {
    case Record::Part::owner:
      return guard(field::owner, record.owner);
    case Record::Part::rev:
      return guard(field::rev, record.rev);
    case Record::Part::refrev:
      return guard(field::refrev, record.refrev);
    case Record::Part::nests:
      return guard(field::nests, record.nests);
    case Record::Part::tracked:
      return guard(field::tracked, record.tracked);
    case Record::Part::deadline:
      batch_.guard(expect::equals(cat(record.deadline)), Op::pexpiretime, Borrowed{record.key});
  }
}

Node& Reader::add_node(Node node) {
  const std::string_view key = node.is_container() ? node.id : node.now.name;
  // A new container's id can only have been read if an earlier attempt wrote it.
  if (const auto known = nodes_.find(key);
      node.is_container() && known != nodes_.end() && known->second.record != nullptr) {
    throw OutcomeUnknown(
        cat(space_.describe(subject_), ": the store ran a write that it reported as refused"));
  }
  return nodes_.insert_or_assign(key, std::move(node)).first->second;
}

Node* Reader::node_at(Record& record) {
  const Head& head = record.head;
  const bool is_member = record.is(Head::Kind::member) && is_id(record.name);
  const bool is_scalar = record.is(Head::Kind::scalar) && !is_anonymous(record.name);
  if (!is_member && !is_scalar && !record.is(Head::Kind::root)) return nullptr;
  const std::string_view id = is_member ? record.name : head.id;
  const auto known = nodes_.find(is_scalar ? record.name : id);
  if (known != nodes_.end()) return &known->second;

  Node* root = nullptr;
  if (is_member) {
    Record& top = this->record(head.name);
    if (!top.is(Head::Kind::root) || top.head.id != head.id) return nullptr;
    root = node_at(top);
  }
  Node& node = add_node({.id = id,
                         .type = is_scalar ? any_scalar : type_of_id(id),
                         .record = &record,
                         .now = {record.name, root, record.owner, head.depth},
                         .policy = head.policy});
  if (!is_member) node.now.root = &node;
  node.was = node.now;
  return &node;
}

Node* Reader::node(std::string_view id) {
  if (!is_id(id)) return nullptr;
  if (const auto known = nodes_.find(id); known != nodes_.end()) return &known->second;
  Record& direct = record(id);
  Node* found = node_at(direct.is(Head::Kind::named) ? record(direct.head.name) : direct);
  return found != nullptr && found->id == id ? found : nullptr;
}

void Reader::want_nodes(std::span<const std::string_view> ids, ReadAhead ahead) {
  for (const std::string_view id : ids) {
    if (nodes_.contains(id)) continue;
    Record& record = want(id);
    if (record.is_loaded()) continue;
    if (ahead.elements != 0) want_elements(record, type_of_id(id), ahead.elements);
    if (ahead.referrers) want_first_referrers(record);
  }
}

void Reader::load_nodes(std::span<const std::string_view> ids, ReadAhead ahead) {
  want_nodes(ids, ahead);
  fetch();
  for (const std::string_view id : ids) {
    if (nodes_.contains(id)) continue;
    if (const std::string_view root = want(id).head.name; !root.empty()) want(root);
  }
  fetch();
}

Node* Reader::named(std::string_view name) {
  Record& found = record(name);
  if (!found.is(Head::Kind::alias)) return node_at(found);
  want(found.head.id);
  want(found.head.name);
  return node(found.head.id);
}

void Reader::load_named(std::span<const std::string_view> names) {
  for (const std::string_view name : names) want(name);
  fetch();
  std::vector<std::string_view> targets;
  for (const std::string_view name : names) {
    const Record& found = want(name);
    if (!found.is(Head::Kind::alias)) continue;
    targets.push_back(found.head.id);
    want(found.head.name);
  }
  load_nodes(targets);
}

bool Reader::nests(const Node& node) {
  rely_on(*node.record, Record::Part::nests);
  return !node.record->nests.empty();
}

int64_t Reader::stored_deadline(const Node& root) {
  if (root.record->head.policy == Policy::permanent()) return -1;
  if (root.record->head.policy.kind() == Policy::Kind::leased) {
    // Renewals keep moving it, so a slow operation could never commit with the one that it first
    // saw.
    root.record->deadline = fact(Op::pexpiretime, root.record->key).integer();
  } else {
    rely_on(*root.record, Record::Part::deadline);
  }
  if (root.record->deadline < 0) {
    throw Corruption(cat(space_.describe(root.was.name), ": its record has lost its deadline"));
  }
  return root.record->deadline;
}

bool Reader::all_hold(std::span<const Guard> guards) const {
  Replies replies;
  space_.read({guards, {}}, replies, subject_);
  return !met_a_writer(replies);
}

// A `rev` never comes back, and neither does an anonymous container that has died. If such a guard
// holds at some time after all others held, it held then too.
bool Reader::all_hold_in_pieces(std::span<const Guard> guards) const {
  const std::string anonymous = keys().record("~");
  const auto can_wait = [&](const Guard& guard) {
    const auto& args = guard.read.args;
    return guard.read.op == Op::hget && args[0].starts_with(anonymous) &&
           (args[1] == field::rev || args[1] == field::head);
  };
  std::vector<Guard> piece;
  std::ranges::remove_copy_if(guards, std::back_inserter(piece), can_wait);
  for (const Guard& guard : guards) {
    if (can_wait(guard)) piece.push_back(guard);
    if (piece.size() < most_guards) continue;
    if (!all_hold(piece)) return false;
    piece.clear();
  }
  return all_hold(piece);
}

bool Reader::is_consistent() {
  if (consistent_) return true;
  const std::span<const Guard> guards = batch_.view().guards;
  consistent_ = guards.size() <= most_guards ? all_hold(guards) : all_hold_in_pieces(guards);
  return consistent_;
}

}  // namespace tenure::engine
