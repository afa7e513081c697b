#pragma once

// Domains, namespaces, handles, values and stores. Include the rest where you need it:
//
//   <tenure/standard.h>       standard containers, optionals and times as values
//   <tenure/record.h>         your structs, by their fields
//   <tenure/codec.h>          any other type of yours
//   <tenure/table.h>          large data sets, by column
//   <tenure/testing.h>        for the tests of your program
//   <tenure/inspect.h>        what is stored, with its owners and sizes
//   <tenure/json_lines.h>     export and import
//   <tenure/server.h>         a store behind the Redis protocol
//   <tenure/store_wrapper.h>  a Store in front of another
//   <tenure/printable.h>      messages that are safe to show
//
// Any call that reaches a store may throw Unavailable, StorageError or Corruption, and any that
// writes OutcomeUnknown or LimitExceeded. Declarations name only their further errors.
//
// Not part of the API, and free to change: <tenure/detail/>, the namespaces `detail`, `engine` and
// `tables`, each member that takes or gives one of their types, and TENURE_DETAIL_ macros.

#include <tenure/config.h>
#include <tenure/copy.h>
#include <tenure/domain.h>
#include <tenure/json.h>
#include <tenure/units.h>
