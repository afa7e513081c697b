#pragma once

#include "embedded/rocksdb/disk.h"
#include "embedded/transaction.h"

// How keys are kept as rows. Numbers are Words.
//
//   Head:     'h' | key           ->  flags | deadline, if timed | the small value, or the box's id
//   Element:  'l' | box id | name ->  the element's value
//
//   Flags:    the Type, plus 0x10 if timed, plus 0x20 if boxed
//   Box id:   opening | serial
//
// A head does not change when its box's elements do, and an element does not know its key, so a
// push writes one row and a rename two.
namespace tenure::embedded {

// Copies each short box that has seen many erasures, such as a busy queue, to a new id. Its
// tombstones then go with one range, and loading does not have to step over them.
void renew_worn_boxes(Transaction& transaction);

// Adds what the transaction is about to commit.
void describe_changes(const Transaction& transaction, Record& record);

// Fills an empty keyspace that no other thread uses yet. Throws Corruption.
void load_rows(const Disk& disk, Keyspace& keyspace);

}  // namespace tenure::embedded
