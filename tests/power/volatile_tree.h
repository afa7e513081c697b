#pragma once

#include <sys/types.h>

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <random>
#include <string>
#include <vector>

namespace tenure::test {

namespace fs = std::filesystem;

using Random = std::mt19937_64;

// The contents of a tree's files by relative path. A directory has none.
using Image = std::map<fs::path, std::optional<std::string>>;

Image read_image(const fs::path& root);
// Replaces all that is under `root`.
void write_image(const Image& image, const fs::path& root);

// Watches a real directory tree, and knows what of it a power cut could take. It promises no more
// than POSIX does: syncing a file does not sync its name, nor the other way round. A sector is
// written whole, and a rename happens whole. Not thread-safe.
class VolatileTree {
 public:
  // What is under `root` now counts as durable.
  explicit VolatileTree(const fs::path& root);
  VolatileTree(const VolatileTree&) = delete;
  VolatileTree& operator=(const VolatileTree&) = delete;
  ~VolatileTree();

  // Takes what has happened to each directory's names since the last call as one change.
  void observe();
  // Identifies a file or directory that has been observed, whatever becomes of its name.
  static ino_t identify(const fs::path& path);
  void sync(ino_t identity);

  // All that is durable, with a random choice of the other sectors, sizes and changes of names.
  Image after_power_cut(Random& random);

 private:
  struct Node;
  struct Odds;
  using Names = std::map<std::string, Node*>;  // In a change, null removes the name.

  Node* adopt(const fs::path& path);
  void observe(const fs::path& path, Node& directory);
  static std::string torn(const Node& file, Odds& odds);
  static void collect(const Node& directory, const fs::path& path, Odds& odds, Image& image);

  fs::path root_;
  std::map<ino_t, std::unique_ptr<Node>> nodes_;
  Node* top_;
};

}  // namespace tenure::test
