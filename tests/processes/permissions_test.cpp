// Which users may share a directory.

#include <grp.h>
#include <sys/stat.h>

#include "shared_directory.h"

namespace tenure::test {
namespace {

using Permissions = SharedDirectory;

// Root may do anything, so a child of root's becomes nobody first.
int as_ordinary_user(const std::function<int()>& body) {
  constexpr uid_t nobody = 65534;
  Process child(
      [&] { return geteuid() == 0 && (setgid(nobody) != 0 || setuid(nobody) != 0) ? 9 : body(); });
  return child.wait().status;
}

TEST_F(Permissions, UsersOfOneGroupTakeOverFromEachOther) {
  if (geteuid() != 0) GTEST_SKIP() << "only root can be two users";
  constexpr gid_t group = 60000;
  fs::permissions(temp.path(), static_cast<fs::perms>(0755));
  fs::create_directory(path);
  ASSERT_EQ(chown(path.c_str(), 0, group), 0);
  fs::permissions(path, static_cast<fs::perms>(02770));
  for (const uid_t user : {60001, 60002, 60003, 60001}) {
    Process member([&] {
      umask(002);
      if (setgroups(1, &group) != 0 || setgid(user) != 0 || setuid(user) != 0) return 9;
      const auto store = Store::open(url());
      store->increment("count");
      return user == 60002 ? std::raise(SIGKILL) : 0;
    });
    ASSERT_EQ(member.wait().status, user == 60002 ? 128 + SIGKILL : 0) << member.err();
  }
  EXPECT_EQ(Store::open(url())->get("count"), "4");
}

TEST_F(Permissions, TheSocketIsForThoseWhoMayWriteTheDirectory) {
  for (const auto& [directory, socket] : {std::pair{0755, 0600}, {0775, 0660}, {0777, 0666}}) {
    fs::create_directories(path);
    fs::permissions(path, static_cast<fs::perms>(directory));
    const auto store = Store::open(url());
    EXPECT_EQ(static_cast<int>(fs::status(path / "tenure.sock").permissions()), socket);
  }
}

TEST_F(Permissions, AUserWhoMayNotWriteGetsAClearError) {
  const auto refused = [this] {
    return throws<StorageError>([this] { Store::open(url()); }, {"ermission"}) ? 0 : 1;
  };
  fs::permissions(temp.path(), static_cast<fs::perms>(0755));
  fs::create_directory(path);
  fs::permissions(path, static_cast<fs::perms>(0555));
  EXPECT_EQ(as_ordinary_user(refused), 0);
  EXPECT_TRUE(fs::is_empty(path));
  if (geteuid() != 0) return;  // The rest needs a second user.
  start();
  EXPECT_EQ(as_ordinary_user(refused), 0);
}

}  // namespace
}  // namespace tenure::test
