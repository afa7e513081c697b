#include <gtest/gtest.h>

int main(int argc, char** argv) {
  GTEST_FLAG_SET(brief, true);  // Failures only, unless --gtest_brief=0.
  testing::InitGoogleTest(&argc, argv);
  const int status = RUN_ALL_TESTS();

  constexpr int skipped_status = 77;  // Meson reports the program as skipped.
  const testing::UnitTest& tests = *testing::UnitTest::GetInstance();
  const bool all_skipped = tests.skipped_test_count() > 0 && tests.successful_test_count() == 0;
  return status == 0 && all_skipped ? skipped_status : status;
}
