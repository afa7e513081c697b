#pragma once

// Reads objects over several round trips and proves afterwards that it saw one instant.
//
// Whatever a caller learns becomes a guard: a record's head when it loads, its other parts when
// they are relied on. If all guards hold in one batch, all that was read was true at that moment.
// Until then it may be inconsistent, so callers must survive that, and transact() checks the guards
// before it lets their errors through. The want_...() calls queue reads for one round trip,
// fetch().

#include "graph/record.h"
#include "layout/space.h"

#include <absl/container/node_hash_map.h>

#include <forward_list>
#include <span>
#include <vector>

namespace tenure::engine {

// A guard failed: the attempt starts over.
struct Conflict {};

// What to read along with containers' records, because it is likely to be needed next. An id tells
// the type and the keys of an anonymous container, so this costs no round trip of its own.
struct ReadAhead {
  size_t elements = 0;     // The size of their first page.
  bool referrers = false;  // The first few.
};

class Reader {
 public:
  // Without guards it never throws Conflict, and what it reads is only a hint.
  enum class Guards : uint8_t { on, off };

  // In elements. Nearly every container fits, and a larger one costs no long read by surprise.
  static constexpr size_t usual_first_page = 16'384;

  // `subject` is the object that the caller works on, for messages.
  Reader(const Space& space, std::string_view subject, Guards guards = Guards::on)
      : space_(space), subject_(subject), guards_(guards) {}

  const Space& space() const { return space_; }
  const Keys& keys() const { return space_.keys(); }
  std::string elements_key(const Node& node) const { return keys().elements(node.was.name); }
  // A copy that lives as long as the Reader.
  std::string_view keep(std::string_view text) { return arena_.copy(text); }

  // Queueing reads. A queue that grows very long is fetched by itself.

  Record& want(std::string_view name);
  void want_nodes(std::span<const std::string_view> ids, ReadAhead ahead = {});

  // A read that nothing guards. The reply is there after the next fetch.
  template <class... Args>
  const Reply& want_reply(Op op, const Args&... args) {
    make_room();
    reads_.add(op, args...);
    return expect_reply(Pending::Kind::reply);
  }

  // A read of one text or integer, which becomes a guard.
  template <class... Args>
  const Reply& want_fact(Op op, const Args&... args) {
    make_room();
    reads_.add(op, args...);
    return expect_reply(Pending::Kind::fact);
  }

  // Makes a guard of the answer that this read gave some time ago.
  template <class... Args>
  void assume(const Reply& answer, Op op, const Args&... args) {
    consistent_ = false;
    guard_answer(answer, op, args...);
  }

  // The same for an answer that is only guessed.
  template <class... Args>
  void assume(Expectation expected, Op op, const Args&... args) {
    consistent_ = false;
    batch_.guard(expected, op, args...);
  }

  // One round trip, unless nothing is wanted. Throws Conflict.
  void fetch();

  template <class... Args>
  const Reply& fact(Op op, const Args&... args) {
    const Reply& reply = want_fact(op, args...);
    fetch();
    return reply;
  }

  // The rest fetch what they need. To save round trips, call a want_ or load_ form first.

  // Throws Corruption if its head is damaged.
  Record& record(std::string_view name);
  // Makes a guard of that part, as it was read.
  void rely_on(Record& record, Record::Part part);

  // The live container with this id, or null.
  Node* node(std::string_view id);
  void load_nodes(std::span<const std::string_view> ids, ReadAhead ahead = {});
  // The live object under a name, through an alias too, or null.
  Node* named(std::string_view name);
  void load_named(std::span<const std::string_view> names);

  // Whether the container may hold others.
  bool nests(const Node& node);
  // A root's deadline as it is stored, or a negative number.
  int64_t stored_deadline(const Node& root);

  // A container's elements, in reader_elements.cpp.

  // Asks for about `first_page` of them. The rest, if there are any, are read when they are needed.
  void want_elements(Record& record, Type type, size_t first_page = usual_first_page);
  // The nodes must differ.
  void load_elements(std::span<const Node* const> nodes);
  // As layout/elements.h reads them. It relies on what it gives.
  std::span<const Reply> elements(const Node& node);
  // Whether elements() has no more to read than the first page.
  bool has_all_elements(const Node& node);
  void want_size(const Node& node);
  // The number of elements, without reading more than their first page.
  size_t size(const Node& node);
  // Throws LimitExceeded if the container has more elements than `limit`.
  void limit_size(const Node& node, size_t limit);

  // A container's referrers, in reader_referrers.cpp.

  void want_referrers(Record& record);
  // As pairs of referrer and count. It relies on what it gives.
  std::span<const Reply> referrers(const Node& node);
  void want_first_referrers(Record& record);
  // Some of them, at a cost that does not depend on how many there are.
  std::span<const Reply> first_referrers(const Node& node);
  // A fact: the count in one referrer's entry. It is there after the next fetch.
  const Reply& want_slots_held(const Node& node, std::string_view referrer);

  // What has been read.

  // Whether all that was read is true at one instant. It may take a round trip, or several after
  // reading very much.
  bool is_consistent();
  // Throws Conflict unless it is. Call it before user code sees what was read.
  void require_consistent() {
    if (!is_consistent()) throw Conflict{};
  }
  // The roots, scalars and leases that were read.
  const std::vector<Record*>& trees() const { return trees_; }
  size_t records_read() const { return records_.size(); }

 protected:
  // Whether a guard failed because the data has changed. Throws Corruption if it is damaged.
  bool met_a_writer(const Replies& replies) const;

  // Registers a node that the transaction makes.
  Node& add_node(Node node);
  // Holds the guards, and a transaction's writes.
  Batch& batch() { return batch_; }
  std::string_view subject() const { return subject_; }

 private:
  struct Pending {
    enum class Kind : uint8_t { reply, fact, record };

    Kind kind;
    Reply* reply;
    Record* record;
  };

  template <class... Args>
  void guard_answer(const Reply& answer, Op op, const Args&... args) {
    const std::string number = cat(answer.integer());
    const Expectation same =
        expect::equals(answer.kind() == Reply::Kind::integer ? number : answer.text());
    batch_.guard(answer.is_nil() ? expect::absent() : same, op, args...);
  }

  void make_room();
  // A list's page begins at `start`, and any other at `cursor`.
  const Reply& want_page(const Record& record, Type type, size_t count, size_t start,
                         std::string_view cursor);
  bool all_hold(std::span<const Guard> guards) const;
  bool all_hold_in_pieces(std::span<const Guard> guards) const;
  const Reply& expect_reply(Pending::Kind kind);
  void take_record(Record& record, const Reply& fields, const Reply& deadline);
  Node* node_at(Record& record);

  const Space& space_;
  std::string_view subject_;
  Guards guards_;
  detail::InlineArena<1024> arena_;
  Batch batch_;
  Batch reads_;                         // For the next fetch.
  std::vector<Pending> pending_;        // Where the answers to reads_ go.
  std::forward_list<Replies> replies_;  // Of all fetches: records and elements point into them.
  std::forward_list<std::vector<Reply>> joined_pages_;
  absl::node_hash_map<std::string_view, Record> records_;  // By name.
  absl::node_hash_map<std::string_view, Node> nodes_;      // By id; a scalar by its name.
  std::vector<Record*> trees_;
  size_t fetches_ = 0;
  bool consistent_ = true;  // Every guard held, or was read, in the last fetch.
};

// Runs `work`, and returns false if it met stored data that it could not read.
template <class Work>
bool survives_damage(const Work& work) {
  try {
    work();
    return true;
  } catch (const Corruption&) {
    return false;
  }
}

// The ids that these slots point to, added to `ids`.
void collect_targets(std::span<const Reply> slots, std::vector<std::string_view>& ids);

}  // namespace tenure::engine
