# fuzz_replay_test runs each target briefly in any build, and `tools/dev fuzz` runs them for long.
# An input that shows a fault goes into its target's seeds().
fuzz_targets = static_library(
  'fuzz_targets',
  files(
    'addresses.cpp',
    'journal.cpp',
    'requests.cpp',
    'rows.cpp',
    'stored.cpp',
    'tables.cpp',
    'texts.cpp',
  ),
  # Coverage of the checks would only slow the search.
  cpp_args: get_option('fuzzers') ? ['-fno-sanitize=fuzzer-no-link', '-O0'] : [],
  include_directories: [support_headers, backend_headers, include_directories('../../engine')],
  link_with: command_generator,
  dependencies: abseil,
)

if get_option('fuzzers')
  foreach target : ['addresses', 'journal', 'requests', 'stored', 'texts']
    executable(
      'fuzz_' + target,
      files('../support/temp_dir.cpp', 'fuzzer_main.cpp'),
      cpp_args: '-DTENURE_FUZZ_TARGET=' + target,
      link_args: '-fsanitize=fuzzer',
      include_directories: support_headers,
      link_with: fuzz_targets,
      dependencies: [internals, abseil],
    )
  endforeach
else
  # So that it is compiled and linted in every build.
  static_library(
    'fuzzer_main',
    'fuzzer_main.cpp',
    cpp_args: '-DTENURE_FUZZ_TARGET=texts',
    include_directories: public_headers,
  )
  test(
    'fuzz replay',
    executable(
      'fuzz_replay_test',
      'replay_test.cpp',
      link_with: fuzz_targets,
      dependencies: [internal_test_support, abseil],
    ),
    timeout: 300,
  )
endif
