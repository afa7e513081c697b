# The quick part of `tools/dev install-check`.

test(
  'backends left out',
  executable(
    'left_out_test',
    files('../support/temp_dir.cpp', 'left_out_test.cpp'),
    include_directories: [public_headers, support_headers],
    link_whole: [common_parts, client_part, no_redis_part, no_rocksdb_part],
    dependencies: [gtest, dependency('gtest_main', include_type: 'system')],
  ),
)

if get_option('default_library') != 'static'
  test('exports', find_program('check-exports'), args: libtenure)
endif

# An outside program would need the sanitizer too.
if get_option('b_sanitize') == 'none' and not meson.is_subproject()
  test(
    'installed',
    find_program('check-build'),
    args: [meson.project_build_root(), get_option('prefix')],
    env: {'CXX': ' '.join(cxx.cmd_array()), 'CXXFLAGS': ' '.join(brace_args)},
    depends: [libtenure, tenure_command],
    timeout: 600,
  )
endif

# So that they are compiled and linted in every build.
static_library(
  'outside_project',
  files('project/boundary.cpp', 'project/own_store.cpp'),
  include_directories: [public_headers, contract_headers],
  dependencies: gtest,
)
