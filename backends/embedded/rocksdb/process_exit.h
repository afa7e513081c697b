#pragma once

// A store may still be open when its process exits, in a global variable say. Exit handlers then
// join RocksDB's threads and destroy its static objects. One handler of ours runs just before them,
// and from then on no database is opened, read or closed, and no journal is folded: the next open
// does that.
//
// In a forked child RocksDB's handlers would hang or abort, since the threads are not there. So
// such a child ends in ours.
namespace tenure::embedded {

// Registers the handler, once. Call it after opening a database, when RocksDB has registered its
// own.
void watch_for_exit();

// Whether the handler has begun.
bool rocksdb_has_ended();

// While one lives, the handler waits. Make it first, then ask rocksdb_has_ended(): if that says no,
// RocksDB stays whole until this is gone.
class ExitDelay {
 public:
  ExitDelay();
  ExitDelay(const ExitDelay&) = delete;
  ExitDelay& operator=(const ExitDelay&) = delete;
  ~ExitDelay();
};

// Something that must not be destroyed once RocksDB has ended.
struct Abandonable {
  const Abandonable* abandoned_before = nullptr;
};

// Keeps it reachable for good, so that no leak checker reports it.
void abandon(Abandonable* object);

}  // namespace tenure::embedded
