lifetime_client = executable('lifetime_client', 'lifetime_client.cpp', dependencies: tenure_dep)
redis_test = executable(
  'redis_test',
  files(
    'connection_test.cpp',
    'network_fault_test.cpp',
    'objects_test.cpp',
    'proxy.cpp',
    'sentinel_test.cpp',
    'server_state_test.cpp',
    'tls_test.cpp',
  ),
  cpp_args: '-DTENURE_LIFETIME_CLIENT="@0@"'.format(lifetime_client.full_path()),
  dependencies: test_support,
)

connection_suites = 'Connections.*:NetworkFaults.*:ServerStates.*'
test('Redis connections', redis_test, args: '--gtest_filter=' + connection_suites, timeout: 300)
test(
  'Redis deployments',
  redis_test,
  args: '--gtest_filter=-' + connection_suites,
  depends: lifetime_client,
  timeout: 600,
)
