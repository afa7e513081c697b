soak_test = executable(
  'soak_test',
  files('gauge.cpp', 'soak_test.cpp', 'soak_work.cpp'),
  dependencies: test_support,
)
foreach backend : ['memory', 'rocksdb', 'redis']
  test('soak on ' + backend, soak_test, args: '--gtest_filter=*/' + backend, timeout: 300)
endforeach
