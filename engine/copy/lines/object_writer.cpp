#include "copy/lines/object_writer.h"

#include "copy/lines/comparison.h"
#include "layout/deadline.h"
#include "layout/elements.h"
#include "layout/head.h"
#include "layout/names.h"

namespace tenure::engine::lines {
namespace {

// In elements. A batch takes a few milliseconds of a Redis's time, and at most about a megabyte.
constexpr size_t most_weight = 4000;
constexpr size_t record_weight = 8;
constexpr size_t bytes_per_weight = 256;

}  // namespace

void ObjectWriter::add(const ObjectLine& line) {
  if (!line.head.empty()) {
    container_ = {std::string(line.id), line.name, line.deadline, line.policy.has_value()};
    add_record(line);
    add_needs(line);
  } else if (line.id != container_.id || line.name != container_.name) {
    input_.fail(input_.number(), "it does not follow the container that it continues");
  }
  if (!line.elements.texts.empty()) add_elements(line.elements);
  if (weight_ >= most_weight) flush();
}

void ObjectWriter::add_record(const ObjectLine& line) {
  const Keys& keys = space_.keys();
  const std::string record = keys.record(line.name);
  if (!line.id.empty()) {
    expect_new(
        batch_.add(Op::hsetnx, notes_.places, line.id, Place{input_.number(), line.name}.text()), 1,
        "an earlier line has the same id");
  }
  const std::string created = cat(line.created.value_or(0));
  const std::string updated = cat(line.updated.value_or(0));
  std::vector<std::string_view> fields{field::head, line.head};
  if (line.created) fields.insert(fields.end(), {field::created, created});
  if (line.updated) fields.insert(fields.end(), {field::updated, updated});
  if (!line.value.empty()) fields.insert(fields.end(), {field::value, line.value});
  if (!line.owner.empty()) fields.insert(fields.end(), {field::owner, line.owner});
  expect_new(batch_.add(Op::hset, record, fields), fields.size() / 2,
             "an earlier line has the same name");
  if (!line.tree.empty()) batch_.add(Op::sadd, keys.members(line.tree), line.id);
  if (line.policy && line.deadline >= 0) Deadline::at(line.deadline).apply_to(batch_, record);
  weight_ += record_weight + (line.value.size() / bytes_per_weight);
}

void ObjectWriter::add_needs(const ObjectLine& line) {
  const auto note = [&](std::string_view to) {
    return Note{input_.number(), line.deadline, to, line.name}.text();
  };
  if (!line.target.empty()) references_.push_back(note(line.target));
  if (!line.owner.empty()) needs_.push_back(note(line.owner));
  if (!line.policy || line.head == lease_head) return;
  if (is_anonymous(line.name)) needs_.push_back(note(""));
  if (line.policy->kind() != Policy::Kind::leased) return;
  const std::string lease = lease_name(*line.policy);
  needs_.push_back(note(lease));
  batch_.add(Op::sadd, space_.keys().members(lease), line.name);
  Deadline::at(line.deadline).apply_to(batch_, space_.keys().members(lease));
}

void ObjectWriter::add_elements(const Elements& elements) {
  const Type type = type_of_id(container_.id);
  const std::string record = space_.keys().record(container_.name);
  const std::string key = space_.keys().elements(container_.name);
  const size_t reply = batch_.add(append_op(type), key, elements.texts);
  if (type != Type::list) {
    expect_new(reply, elements.texts.size() / texts_per_element(type),
               "it repeats a key or a member of its container");
  }
  if (elements.nests) batch_.add(Op::hset, record, field::nests, "1");
  if (container_.is_root && container_.deadline >= 0) {
    Deadline::at(container_.deadline).apply_to_root(batch_, record, key);
  }
  for (const Target& target : elements.targets) {
    const int64_t deadline = earlier(container_.deadline, target.deadline);
    references_.push_back(Note{input_.number(), deadline, target.id, container_.id}.text());
  }
  for (const std::string& text : elements.texts) weight_ += 1 + (text.size() / bytes_per_weight);
}

void ObjectWriter::expect_new(size_t reply, size_t count, std::string_view otherwise) {
  additions_.push_back({reply, static_cast<int64_t>(count), input_.number(), otherwise});
}

void ObjectWriter::flush() {
  if (batch_.empty()) return;
  if (!references_.empty()) batch_.add(Op::rpush, notes_.references, references_);
  if (!needs_.empty()) batch_.add(Op::rpush, notes_.needs, needs_);
  Replies replies;
  space_.store().execute(batch_, replies);
  // A repeated name may go on to meet a key of another type, which ends the batch.
  for (const Addition& addition : additions_) {
    if (addition.reply >= replies.size()) break;
    const Reply& reply = replies[addition.reply];
    if (reply.kind() == Reply::Kind::integer && reply.integer() != addition.count) {
      input_.fail(addition.line, addition.otherwise);
    }
  }
  if (const Reply& last = replies[replies.size() - 1]; last.kind() == Reply::Kind::error) {
    throw_failure(last, space_.name());
  }
  batch_.clear();
  weight_ = 0;
  additions_.clear();
  references_.clear();
  needs_.clear();
}

}  // namespace tenure::engine::lines
