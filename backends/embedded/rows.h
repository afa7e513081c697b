#pragma once

#include "embedded/rocksdb/disk.h"
#include "embedded/transaction.h"

// How keys are kept as rows. Numbers are Words.
//
//   Head:     'h' | key           ->  flags | deadline, if timed | the small value, or the box's id
//   Element:  'l' | box id | name ->  the element's value
//
//   Flags:    the Type, plus 0x10 if timed, plus 0x20 if boxed, plus 0x40 if is_one_chunk()
//   Box id:   opening | serial
//
// A head does not change when its box's elements do, and an element does not know its key, so a
// push writes one row and a rename two.
namespace tenure::embedded {

// Copies each short box that has seen many erasures, such as a busy queue, to a new id. Its
// tombstones then go with one range, and loading does not have to step over them.
void renew_worn_boxes(Transaction& transaction);

// Adds what the transaction is about to commit.
void describe_changes(const Transaction& transaction, JournalRecord& record);

// Adds all the rows of a key that is not cold.
void describe_key(std::string_view key, const Value& value, JournalRecord& record);

enum class SmallValues : uint8_t { warm, cold };

// Fills an empty keyspace that no other thread uses yet, from heads alone, so each box is cold.
// Throws Corruption.
void load_heads(const Disk& disk, Keyspace& keyspace, SmallValues small_values);

// These read a cold value, and give nothing if its rows are missing or malformed. A box of more
// than `largest` bytes throws LimitExceeded.
std::optional<std::string> read_small_value(const Disk& disk, std::string_view key, Type type);
std::unique_ptr<Box> read_box(const Disk& disk, std::string_view key, Type type, BoxId id,
                              size_t largest);

// Visits, in order and as they are at one instant, the rows of the keys that are not due at `now`.
void visit_live_rows(const Disk& disk, int64_t now, const Disk::RowVisitor& visit);

[[noreturn]] void fail_as_corrupt(const std::string& problem, std::string_view key);

}  // namespace tenure::embedded
