power_tests = executable(
  'power_tests',
  files(
    'damage_test.cpp',
    'failed_expiry_test.cpp',
    'full_disk_test.cpp',
    'io_error_test.cpp',
    'power_cut_test.cpp',
    'simulated_disk.cpp',
    'volatile_tree.cpp',
    'workload.cpp',
  ),
  include_directories: backend_headers,
  dependencies: [internal_test_support, abseil, rocksdb],
)
test('power cuts', power_tests, args: '--gtest_filter=PowerCuts.*', timeout: 300)
test('failing disks', power_tests, args: '--gtest_filter=-PowerCuts.*', timeout: 300)
