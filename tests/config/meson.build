config_test = executable(
  'config_test',
  files('config_test.cpp'),
  cpp_args: '-DTENURE_COMMAND="@0@"'.format(tenure_command.full_path()),
  dependencies: test_support,
)
test('config', config_test, depends: tenure_command, timeout: 120)
