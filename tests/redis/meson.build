test(
  'Redis connections',
  executable(
    'redis_test',
    files('connection_test.cpp', 'network_fault_test.cpp', 'proxy.cpp', 'server_state_test.cpp'),
    dependencies: test_support,
  ),
  timeout: 300,
)

lifetime_client = executable('lifetime_client', 'lifetime_client.cpp', dependencies: tenure_dep)

test(
  'Redis deployments',
  executable(
    'deployments_test',
    files('objects_test.cpp', 'proxy.cpp', 'sentinel_test.cpp', 'tls_test.cpp'),
    cpp_args: '-DTENURE_LIFETIME_CLIENT="@0@"'.format(lifetime_client.full_path()),
    dependencies: test_support,
  ),
  depends: lifetime_client,
  timeout: 600,
)
