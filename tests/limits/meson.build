limits_support = static_library(
  'limits_support',
  files('refusals.cpp', 'stack_use.cpp', 'trial.cpp'),
  cpp_args: '-DTENURE_COMMAND="@0@"'.format(tenure_command.full_path()),
  include_directories: [public_headers, support_headers],
  dependencies: abseil,
)

limits_test = executable(
  'limits_test',
  'limits_test.cpp',
  link_with: limits_support,
  dependencies: test_support,
)
test('limits', limits_test, depends: tenure_command, timeout: 600)

# Full sizes, with timings. It takes minutes and several GiB, so it is no test.
executable(
  'limits_report',
  'limits_report.cpp',
  link_with: limits_support,
  link_depends: tenure_command,
  dependencies: test_support,
)
