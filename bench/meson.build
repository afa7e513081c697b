# A topic is one file: it registers its benchmarks and declares its targets (see targets.h).
topics = files(
  'attached_read.cpp',
  'command_survey.cpp',
  'coordination.cpp',
  'deep_write.cpp',
  'expiry.cpp',
  'footprint.cpp',
  'object_features.cpp',
  'object_survey.cpp',
  'objects.cpp',
  'redis_many.cpp',
  'redis_trees.cpp',
  'reopen.cpp',
  'round_trips.cpp',
  'sandbox.cpp',
  'serving.cpp',
  'store_get.cpp',
  'store_set.cpp',
  'store_survey.cpp',
  'tables.cpp',
  'threads.cpp',
)

executable(
  'tenure-bench',
  topics,
  files('contender.cpp', 'launched_server.cpp', 'main.cpp', 'targets.cpp', 'workload.cpp'),
  cpp_args: '-DTENURE_COMMAND="@0@"'.format(tenure_command.full_path()),
  include_directories: backend_headers,
  dependencies: [
    abseil,
    test_support,
    dependency('benchmark', include_type: 'system'),
    dependency('hiredis', include_type: 'system'),
    dependency('lmdb', include_type: 'system'),
    dependency('rocksdb', include_type: 'system'),
  ],
)
