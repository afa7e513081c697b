testing_test = executable(
  'testing_test',
  files('faults_test.cpp', 'printing_test.cpp', 'sites_test.cpp', 'time_test.cpp'),
  dependencies: test_support,
)
test('sandboxes, faults and printing', testing_test, args: '--gtest_filter=-*Threads*', timeout: 300)
test(
  'sandboxes among threads',
  testing_test,
  args: '--gtest_filter=*Threads*',
  suite: 'threads',
  timeout: 300,
)
