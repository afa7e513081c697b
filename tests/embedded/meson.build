embedded_tests = executable(
  'embedded_tests',
  files(
    'backup_test.cpp',
    'brief_mutex_test.cpp',
    'expiry_test.cpp',
    'large_values_test.cpp',
    'long_runs_test.cpp',
    'memory_limit_test.cpp',
    'opening_test.cpp',
    'reopening_test.cpp',
    'slab_source_test.cpp',
    'timer_wheel_test.cpp',
  ),
  include_directories: backend_headers,
  dependencies: internal_test_support,
)
test('embedded', embedded_tests, args: '--gtest_filter=-LongRuns.*', timeout: 300)
test('embedded long runs', embedded_tests, args: '--gtest_filter=LongRuns.*', timeout: 600)
