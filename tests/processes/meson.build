directory_user = executable('directory_user', 'directory_user.cpp', dependencies: tenure_dep)
processes_test = executable(
  'processes_test',
  files('fork_test.cpp', 'opening_test.cpp', 'permissions_test.cpp', 'takeover_test.cpp'),
  cpp_args: [
    '-DTENURE_DIRECTORY_USER="@0@"'.format(directory_user.full_path()),
    '-DTENURE_COMMAND="@0@"'.format(tenure_command.full_path()),
  ],
  dependencies: test_support,
)
test('processes', processes_test, depends: [directory_user, tenure_command], timeout: 300)
