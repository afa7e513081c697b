#include <gtest/gtest.h>

#include <iostream>

#include "simulated_disk.h"
#include "support/temp_dir.h"
#include "workload.h"

namespace tenure::test {
namespace {

// Damage must be reported under the file's name, unless it hit bytes that mean nothing.
class Damage : public testing::Test {
 protected:
  // Leaves two folded runs and, unless the last is closed, two synced segments.
  void write_store(bool closed) {
    fs::create_directory(root);
    SimulatedDisk disk(root);
    embedded::Options options = options_for(path);
    options.sync = embedded::Sync::always;
    for (uint64_t run = 0; run < 2; ++run) batches.step(open_on(disk, options), run);
    if (!closed) {
      const auto store = open_on(disk, options);
      disk.set_hook([](const Operation& op) { return op.names("fold.new") ? EIO : 0; });
      store->set("k0", "small");
      store->set("k1", std::string(300'000, 'x'));
    }
    remember();
  }

  void remember() {
    image = read_image(path);
    state = state_in(path, batches);
  }

  // Returns whether it was reported.
  bool expect_no_loss(const Image& damaged, const std::string& name) {
    write_image(damaged, path);
    ++tried;
    bool reported = false;
    for (const bool read_only : {true, false}) {
      embedded::Options options = options_for(path);
      options.settings.read_only = read_only;
      SimulatedDisk disk(path);
      try {
        EXPECT_EQ(batches.state(open_on(disk, options)), state);
      } catch (const Corruption& error) {
        EXPECT_NE(std::string(error.what()).find(name), std::string::npos) << error.what();
        reported = true;
      }
    }
    return reported;
  }

  void damage_each_file() {
    for (const auto& [file, bytes] : image) {
      // RocksDB never reads its options, and the other files are empty.
      if (!bytes || bytes->empty() || file.filename().native().starts_with("OPTIONS")) continue;
      SCOPED_TRACE(file);
      const bool is_history = file.native().starts_with("tenure.history");
      const std::string name = is_history ? "tenure.history" : file.filename();
      Image damaged = image;
      damaged.erase(file);
      expect_no_loss(damaged, name);
      for (const uint64_t seed : seeds(2)) {
        SCOPED_TRACE(seed);
        damage_bytes(file, *bytes, name, seed);
      }
    }
    EXPECT_GT(tried, 0);
    std::cout << tried << " damaged copies\n";
  }

  void damage_bytes(const fs::path& file, const std::string& bytes, const std::string& name,
                    uint64_t seed) {
    Random random(seed);
    // A file's structure is mostly at its ends.
    const size_t used = bytes.find_last_not_of('\0') + 1;
    if (used == 0) return;
    const size_t offset = random() % (random() % 3 == 0 ? used : std::min<size_t>(used, 1200));
    const size_t at = random() % 2 == 0 ? offset : used - 1 - offset;
    std::string flipped = bytes;
    flipped[at] = static_cast<char>(flipped[at] ^ (1 << (random() % 8)));
    const std::string zeroed = bytes.substr(0, at) + std::string(bytes.size() - at, '\0');
    Image damaged = image;
    for (const std::string& version : {flipped, zeroed, bytes.substr(0, at)}) {
      damaged[file] = version;
      try {
        expect_no_loss(damaged, name);
      } catch (const InvalidArgument& error) {
        // One bit makes it the number of a newer format.
        EXPECT_EQ(name, "tenure.format") << error.what();
      }
    }
  }

  fs::path last_file_named(std::string_view part) const {
    fs::path last;
    for (const auto& [file, bytes] : image) {
      if (file.native().find(part) != std::string::npos) last = file;
    }
    return last;
  }

  const TempDir temp;
  const fs::path root = temp / "disk";
  fs::path path = root / "store";
  Image image;
  std::string state;
  int tried = 0;
};

TEST_F(Damage, ToAnyFileOfAClosedStoreIsReported) {
  write_store(/*closed=*/true);
  damage_each_file();
}

TEST_F(Damage, ToAnyFileOfAStoreWithAJournalIsReported) {
  write_store(/*closed=*/false);
  damage_each_file();
}

TEST_F(Damage, TheLastSegmentsCannotGoUnnoticed) {
  write_store(/*closed=*/false);
  Image damaged = image;
  for (const char* name : {"00000004.journal", "00000003.journal"}) {
    ASSERT_EQ(damaged.erase(name), 1);
    EXPECT_TRUE(expect_no_loss(damaged, name));
  }
}

TEST_F(Damage, AShortenedManifestCostsNoTableFile) {
  write_store(/*closed=*/true);
  for (const bool of_backup : {false, true}) {
    if (of_backup) {
      write_image(image, path);
      embedded::open(options_for(path))->backup(root / "backup");
      path = root / "backup";
      remember();
    }
    const fs::path manifest = last_file_named("MANIFEST");
    Image damaged = image;
    for (size_t size = image[manifest]->size() - 1; size < image[manifest]->size(); size -= 23) {
      damaged[manifest]->resize(size);
      EXPECT_TRUE(expect_no_loss(damaged, manifest.filename())) << size;
      EXPECT_TRUE(read_image(path) == damaged) << size;
    }
  }
}

}  // namespace
}  // namespace tenure::test
