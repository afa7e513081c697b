#pragma once

// Stores the objects of an import as their lines come, in batches. What depends on other lines is
// only noted, for linking.

#include "copy/lines/notes.h"
#include "copy/lines/object_line.h"
#include "layout/space.h"

namespace tenure::engine::lines {

// Its methods throw InvalidArgument for a line that repeats a name, an id, a key or a member. That
// may be an earlier line than the last.
class ObjectWriter {
 public:
  // `space` and `input` must outlive it.
  ObjectWriter(const Space& space, const LineReader& input)
      : space_(space), notes_(space.keys()), input_(input) {}

  const Space& space() const { return space_; }

  // Takes the line that the input has just given.
  void add(const ObjectLine& line);
  void flush();

 private:
  // The reply of a command that adds `count` things, unless the input repeats one.
  struct Addition {
    size_t reply;
    int64_t count;
    int64_t line;
    std::string_view otherwise;
  };

  // What a line that continues a container needs to know.
  struct Container {
    std::string id;
    std::string name;
    int64_t deadline = -1;
    bool is_root = false;
  };

  void add_record(const ObjectLine& line);
  void add_needs(const ObjectLine& line);
  void add_elements(const Elements& elements);
  void expect_new(size_t reply, size_t count, std::string_view otherwise);

  const Space& space_;
  NoteKeys notes_;
  const LineReader& input_;
  Container container_;
  Batch batch_;
  size_t weight_ = 0;  // Of the batch.
  std::vector<Addition> additions_;
  std::vector<std::string> references_;  // Notes that go with the batch, as do the needs.
  std::vector<std::string> needs_;
};

}  // namespace tenure::engine::lines
