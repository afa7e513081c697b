#include "volatile_tree.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <fstream>

namespace tenure::test {
namespace {

constexpr size_t sector_size = 512;

std::string contents_of(int descriptor) {
  std::string bytes(static_cast<size_t>(::lseek(descriptor, 0, SEEK_END)), '\0');
  bytes.resize(static_cast<size_t>(::pread(descriptor, bytes.data(), bytes.size(), 0)));
  return bytes;
}

}  // namespace

Image read_image(const fs::path& root) {
  Image image;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(root)) {
    std::optional<std::string>& bytes = image[entry.path().lexically_relative(root)];
    if (entry.is_directory()) continue;
    bytes.emplace(entry.file_size(), '\0');
    std::ifstream(entry.path(), std::ios::binary).read(bytes->data(), std::ssize(*bytes));
  }
  return image;
}

void write_image(const Image& image, const fs::path& root) {
  fs::remove_all(root);
  fs::create_directory(root);
  for (const auto& [path, bytes] : image) {
    if (bytes) {
      std::ofstream(root / path, std::ios::binary) << *bytes;
    } else {
      fs::create_directory(root / path);
    }
  }
}

struct VolatileTree::Node {
  int descriptor = -1;  // It keeps a removed file readable, and its number taken.
  bool is_directory = false;
  std::string durable_bytes;
  Names durable_names;
  std::vector<Names> changes;  // From durable_names to names.
  Names names;
};

struct VolatileTree::Odds {
  double pick() { return std::array{0.0, 0.5, 0.5, 0.9, 0.998, 1.0}.at(random() % 6); }
  bool hit(double chance) { return static_cast<double>(random() % 10'000) < chance * 10'000; }

  Random& random;
  std::map<const Node*, std::string> torn_files = {};  // Two links to a file show the same bytes.
};

VolatileTree::VolatileTree(const fs::path& root) : root_(root), top_(adopt(root)) {
  observe();
  for (const auto& [identity, node] : nodes_) sync(identity);
}

VolatileTree::~VolatileTree() {
  for (const auto& [identity, node] : nodes_) ::close(node->descriptor);
}

ino_t VolatileTree::identify(const fs::path& path) {
  struct stat status{};
  return ::stat(path.c_str(), &status) == 0 ? status.st_ino : 0;
}

VolatileTree::Node* VolatileTree::adopt(const fs::path& path) {
  if (const auto known = nodes_.find(identify(path)); known != nodes_.end()) {
    return known->second.get();
  }
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  struct stat status{};
  if (descriptor < 0 || ::fstat(descriptor, &status) != 0) return nullptr;
  Node& node = *(nodes_[status.st_ino] = std::make_unique<Node>());
  node.descriptor = descriptor;
  node.is_directory = S_ISDIR(status.st_mode);
  return &node;
}

void VolatileTree::observe() { observe(root_, *top_); }

void VolatileTree::observe(const fs::path& path, Node& directory) {
  Names names;
  std::error_code gone;
  for (const fs::directory_entry& entry : fs::directory_iterator(path, gone)) {
    Node* node = adopt(entry.path());
    if (node == nullptr) continue;
    names[entry.path().filename()] = node;
    if (node->is_directory) observe(entry.path(), *node);
  }
  if (names == directory.names) return;
  Names& change = directory.changes.emplace_back();
  for (const auto& [name, node] : directory.names) {
    if (!names.contains(name)) change[name] = nullptr;
  }
  for (const auto& [name, node] : names) {
    if (directory.names[name] != node) change[name] = node;
  }
  directory.names = std::move(names);
}

void VolatileTree::sync(ino_t identity) {
  const auto known = nodes_.find(identity);
  if (known == nodes_.end()) return;  // It is above the root.
  Node& node = *known->second;
  if (!node.is_directory) node.durable_bytes = contents_of(node.descriptor);
  node.durable_names = node.names;
  node.changes.clear();
}

std::string VolatileTree::torn(const Node& file, Odds& odds) {
  const std::string now = contents_of(file.descriptor);
  std::string bytes = file.durable_bytes;
  const double chance = odds.pick();
  if (now.size() > bytes.size()) {
    const size_t growth = now.size() - bytes.size();
    bytes.resize(odds.hit(0.7) ? now.size() : bytes.size() + (odds.random() % growth));
  }
  const size_t size = std::min(bytes.size(), now.size());
  for (size_t at = 0; at < size; at += sector_size) {
    if (odds.hit(chance)) std::memcpy(&bytes[at], &now[at], std::min(sector_size, size - at));
  }
  return bytes;
}

void VolatileTree::collect(const Node& directory, const fs::path& path, Odds& odds, Image& image) {
  Names names = directory.durable_names;
  const double chance = odds.pick();
  for (const Names& change : directory.changes) {
    if (!odds.hit(chance)) continue;
    for (const auto& [name, node] : change) names[name] = node;
  }
  for (const auto& [name, node] : names) {
    if (node == nullptr) continue;
    if (node->is_directory) {
      image[path / name] = std::nullopt;
      collect(*node, path / name, odds, image);
    } else {
      if (!odds.torn_files.contains(node)) odds.torn_files[node] = torn(*node, odds);
      image[path / name] = odds.torn_files[node];
    }
  }
}

Image VolatileTree::after_power_cut(Random& random) {
  observe();
  Odds odds{random};
  Image image;
  collect(*top_, {}, odds, image);
  return image;
}

}  // namespace tenure::test
