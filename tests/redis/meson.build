test(
  'Redis connections',
  executable(
    'redis_test',
    files('connection_test.cpp', 'network_fault_test.cpp', 'proxy.cpp', 'server_state_test.cpp'),
    dependencies: test_support,
  ),
  timeout: 300,
)
