cli_test = executable(
  'cli_test',
  files(
    'backup_test.cpp',
    'commands_test.cpp',
    'defaults_test.cpp',
    'document_test.cpp',
    'export_test.cpp',
    'hostile_text_test.cpp',
    'inspect_test.cpp',
    'locale_test.cpp',
    'saved_files_test.cpp',
    'sharing_test.cpp',
    'terminal_test.cpp',
    'usage_test.cpp',
  ),
  cpp_args: '-DTENURE_COMMAND="@0@"'.format(tenure_command.full_path()),
  link_with: wire_library,
  dependencies: test_support,
)
test('command line', cli_test, depends: tenure_command, timeout: 300)
test('demo', demo)
