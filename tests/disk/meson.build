disk_tests = executable(
  'disk_tests',
  files(
    'directory_test.cpp',
    'disk_fixture.cpp',
    'failure_test.cpp',
    'recovery_test.cpp',
    'rows_test.cpp',
  ),
  include_directories: backend_headers,
  dependencies: [internal_test_support, abseil, rocksdb],
)
test('disk', disk_tests, timeout: 300)

# A sanitizer's own memory would be counted.
if get_option('b_sanitize') == 'none'
  test(
    'data larger than memory',
    executable('resident_memory_test', 'resident_memory_test.cpp', dependencies: test_support),
    timeout: 300,
  )
endif
