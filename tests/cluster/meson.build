test(
  'Redis Cluster',
  executable('cluster_test', 'cluster_test.cpp', dependencies: test_support),
  timeout: 300,
)
