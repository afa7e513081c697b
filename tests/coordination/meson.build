coordination_test = executable(
  'coordination_test',
  files(
    'holders_test.cpp',
    'leases_test.cpp',
    'locks_test.cpp',
    'threads_test.cpp',
  ),
  dependencies: object_test_support,
)

foreach backend : test_backends + ['sandbox']
  test(
    'locks and leases on ' + backend,
    coordination_test,
    args: '--gtest_filter=*/@0@:-*Threads*'.format(backend),
    timeout: 600,
  )
endforeach
test(
  'locks and leases among threads',
  coordination_test,
  args: '--gtest_filter=*Threads*:-*/cold:*/sentinel:*/tls:*/sandbox',
  suite: 'threads',
  timeout: 600,
)
