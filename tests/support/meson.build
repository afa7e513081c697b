support_headers = include_directories('..')
directory_owner = executable(
  'directory_owner',
  'owner_main.cpp',
  include_directories: support_headers,
  dependencies: tenure_dep,
)
# The library starts that program, so whatever links the one has to build the other.
owner_is_built = custom_target(
  output: 'owner.stamp',
  command: ['touch', '@OUTPUT@'],
  depends: directory_owner,
)
support_library = static_library(
  'test_support',
  owner_is_built,
  files(
    'backend.cpp',
    'backend_kinds.cpp',
    'loopback.cpp',
    'main.cpp',
    'managed_redis.cpp',
    'owner_process.cpp',
    'process.cpp',
    'redis_cluster.cpp',
    'redis_server.cpp',
    'sentinel_group.cpp',
    'temp_dir.cpp',
  ),
  cpp_args: [
    '-DTENURE_DIRECTORY_OWNER="@0@"'.format(directory_owner.full_path()),
    '-DTENURE_REDIS_MANUAL="@0@"'.format(meson.project_source_root() / 'docs/backends.md'),
  ],
  include_directories: [public_headers, support_headers],
  dependencies: [abseil, gtest, dependency('hiredis', include_type: 'system')],
)

support = declare_dependency(
  include_directories: support_headers,
  link_with: support_library,
  dependencies: gtest,
)
# Gives a test program its main(), the library, GoogleTest and the "support/..." headers.
test_support = [support, tenure_dep]

# For a program that calls what the shared library hides: the library's parts, in its place.
internals = declare_dependency(
  include_directories: public_headers,
  link_whole: parts,
  dependencies: threads,
)
internal_test_support = [support, internals]

# The names in backend_kinds.cpp. A suite on BackendTest is one Meson test for each:
#   foreach backend : test_backends
#     test('NAME on ' + backend, program, args: '--gtest_filter=*/' + backend)
#   endforeach
test_backends = ['memory', 'rocksdb', 'attached', 'served', 'redis']
