#pragma once

// A domain as JSON Lines, which every later release can import. docs/format.md describes the lines.

#include <tenure/copy.h>
#include <tenure/export.h>
#include <tenure/store.h>

#include <cstdint>
#include <functional>
#include <iosfwd>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace tenure {

struct ExportProgress {
  enum class Stage : uint8_t { writing, verifying };

  Stage stage;
  uint64_t objects;  // Handled so far in this stage.
};

struct ExportOptions {
  // Called on the caller's thread as the work goes on. To interrupt the export, throw from it.
  std::function<void(const ExportProgress&)> on_progress = nullptr;
};

struct ExportResult {
  uint64_t namespaces = 0;
  uint64_t names = 0;  // With aliases, and without anonymous objects.
};

// Writes all of a domain but its locks and what has expired, and flushes `out`. The store is only
// read. Memory does not grow with the number of objects or the size of a container.
//
// The lines show the domain as it was at one instant. If a write gets in the way of that, this
// throws SourceChanged; renewing a lock or a lease is none. It throws NotFound if the store lacks
// the domain, and StorageError if `out` fails. What a failed export has written cannot be imported.
TENURE_API ExportResult export_domain(const std::shared_ptr<Store>& store, std::string_view domain,
                                      std::ostream& out, const ExportOptions& options = {});

struct ImportProgress {
  enum class Stage : uint8_t { clearing, reading, linking };

  Stage stage;
  uint64_t count;  // So far in this stage: of keys removed, of lines, or of references.
};

struct ImportOptions {
  // The domain to make, if not the one that was exported.
  std::optional<std::string> domain = std::nullopt;
  // What messages call the stream: a file's name, say.
  std::string input_name = "the input";
  // Called on the caller's thread as the work goes on. To interrupt the import, throw from it.
  std::function<void(const ImportProgress&)> on_progress = nullptr;
};

struct ImportResult {
  std::string domain;
  uint64_t namespaces = 0;
  uint64_t names = 0;
  uint64_t expired = 0;  // Further names, left out because their deadlines had passed.
};

// Makes a new domain from an export, all of it or nothing. Deadlines are points in time, so they
// have run on since the export. Memory does not grow with the size of the input, but for one line.
//
// Throws InvalidArgument if the store has the domain. For input that is cut short, malformed or
// inconsistent it throws InvalidArgument or LimitExceeded, naming the line. A failure leaves
// nothing behind, unless the process dies or the store fails: what is left then is an unfinished
// copy, which does not open, and which importing again or discard_copy removes.
TENURE_API ImportResult import_domain(const std::shared_ptr<Store>& store, std::istream& in,
                                      const ImportOptions& options = {});

// The same, but the store is opened only once the first line has proved to be an export's. So a
// wrong file makes no directory.
TENURE_API ImportResult import_domain(const std::function<std::shared_ptr<Store>()>& open_store,
                                      std::istream& in, const ImportOptions& options = {});

}  // namespace tenure
