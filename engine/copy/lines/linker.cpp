#include "copy/lines/linker.h"

#include "copy/lines/cycles.h"
#include "copy/live_keys.h"
#include "layout/slot.h"

#include <algorithm>

namespace tenure::engine::lines {
namespace {

constexpr int64_t notes_per_page = 400;

Node* find(Reader& reader, std::string_view name, std::string_view id) {
  Node* node = name.empty() ? nullptr : reader.named(name);
  return node != nullptr && node->id == id ? node : nullptr;
}

}  // namespace

bool Linker::run() {
  for_each_page(notes_.references, [&](std::span<const Note> page) {
    link(page);
    report_(page.size());
  });
  for_each_page(notes_.needs, [&](std::span<const Note> page) {
    check(page);
    report_(0);
  });
  if (may_have_cycle_) {
    if (const std::optional<int64_t> line = find_cycle(space_, [&] { report_(0); })) {
      input_.fail(*line, "this container is in, or leads to, a cycle of references");
    }
  }
  space_.store().call(Op::unlink, notes_.places, notes_.waiting, notes_.ready);
  return has_garbage_;
}

void Linker::for_each_page(const std::string& list,
                           absl::FunctionRef<void(std::span<const Note>)> visit) {
  while (true) {
    const Replies texts = space_.store().call(Op::lpop, list, notes_per_page);
    if (texts[0].items().empty()) return;
    std::vector<Note> page;
    for (const Reply& text : texts[0].items()) page.push_back(Note::parse(text.text()));
    visit(page);
  }
}

void Linker::link(std::span<const Note> references) {
  std::vector<std::string_view> ends;
  for (const Note& note : references) ends.insert(ends.end(), {note.from, note.to});
  const Replies places = space_.store().call(Op::hmget, notes_.places, ends);
  const auto name_at = [&](size_t end) { return Place::parse(places[0].items()[end].text()).name; };
  std::vector<std::string_view> names;
  for (size_t end = 0; end < ends.size(); ++end) {
    if (!name_at(end).empty()) names.push_back(name_at(end));
  }

  const auto body = [&](Transaction& txn) {
    load_with_roots(txn, names);
    for (size_t i = 0; i < references.size(); ++i) {
      const Note& note = references[i];
      const bool is_alias = !is_anonymous(note.from);
      Node* holder = is_alias ? nullptr : find(txn, name_at(2 * i), note.from);
      Node* target = find(txn, name_at((2 * i) + 1), note.to);
      if (!is_alias && holder == nullptr) {
        excuse(note, "the root of its tree is missing");
      } else if (target == nullptr) {
        excuse(note, cat("it refers to ", note.to, ", which is missing or has no root"));
      } else if (is_alias) {
        txn.create_alias(note.from, *target);
      } else {
        link_slot(txn, note, *holder, *target);
      }
    }
  };
  transact(space_, "", body, Transaction::Holding::nothing);
}

void Linker::link_slot(Transaction& txn, const Note& note, Node& holder, Node& target) {
  const bool owns = target.was.owner == holder.id;
  if (owns && (target.was.root != holder.was.root || target.was.depth != holder.was.depth + 1)) {
    input_.fail(note.line,
                cat("it owns ", target.id, ", which is not one level below it in its tree"));
  }
  // As if loose: letting go can leave a slot exposed, though no write may make such a one.
  txn.link(holder, target, loose_slot(target.id));
  txn.track(*target.was.root);
  if (target.record->nests.empty()) return;
  note_nesting(txn.writes(), notes_, holder.id, target.id);
  // Each level of ownership is deeper than the last, so a cycle needs some other reference.
  if (!owns) may_have_cycle_ = true;
}

void Linker::check(std::span<const Note> needs) {
  Reader reader(space_, "", Reader::Guards::off);
  std::vector<const Reply*> answers;
  for (const Note& note : needs) {
    const std::string referrers = keys_.referrers(note.from);
    if (is_id(note.to)) {
      answers.push_back(&reader.want_reply(Op::hexists, referrers, note.to));
    } else if (note.to.empty()) {
      answers.push_back(&reader.want_reply(Op::hkeys, referrers));
    } else {
      answers.push_back(&reader.want_reply(Op::pexpiretime, keys_.record(note.to)));
    }
  }
  reader.fetch();
  const auto is_alias = [](const Reply& referrer) { return !is_anonymous(referrer.text()); };
  for (size_t i = 0; i < needs.size(); ++i) {
    const Note& note = needs[i];
    if (is_id(note.to)) {
      if (answers[i]->integer() == 1) continue;
      excuse(note, cat("its owner, ", note.to, ", is missing or does not hold it"));
    } else if (note.to.empty()) {
      if (std::ranges::any_of(answers[i]->items(), is_alias)) continue;
      excuse(note, "it has no name, no owner and no alias");
    } else if (answers[i]->integer() != note.deadline) {
      excuse(note, "its lease is missing, or expires at another time");
    }
  }
}

void Linker::excuse(const Note& note, std::string_view problem) {
  if (note.deadline > expired_until_) {
    expired_until_ = std::max(expired_until_, space_.store().now().time_since_epoch().count());
  }
  if (note.deadline < 0 || note.deadline > expired_until_) input_.fail(note.line, problem);
  has_garbage_ = true;
}

}  // namespace tenure::engine::lines
