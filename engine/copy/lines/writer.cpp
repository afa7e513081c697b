#include "copy/lines/writer.h"

#include "copy/lines/scalars.h"
#include "copy/lines/words.h"

#include <ostream>

namespace tenure::engine::lines {
namespace {

constexpr size_t block_bytes = size_t{256} << 10;

}  // namespace

void LineWriter::start(std::string_view line_kind) {
  ++count_;
  block_.append("{\"").append(key::kind).append("\":\"").append(line_kind).append("\"");
}

void LineWriter::add(std::string_view name, std::string_view text) { append_json(add(name), text); }

void LineWriter::add(std::string_view name, int64_t number) { append_json(add(name), number); }

std::string& LineWriter::add(std::string_view name) {
  return block_.append(",\"").append(name).append("\":");
}

void LineWriter::finish() {
  block_ += "}\n";
  if (block_.size() >= block_bytes) flush();
}

void LineWriter::flush() {
  if (!out_.write(block_.data(), std::ssize(block_)).flush()) {
    throw StorageError("the export cannot be written to its stream");
  }
  block_.clear();
}

}  // namespace tenure::engine::lines
