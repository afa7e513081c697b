tables_test = executable(
  'tables_test',
  files('dict_changes_test.cpp', 'tables_test.cpp', 'versions_test.cpp', '../objects/objects.cpp'),
  cpp_args: '-DTENURE_COMMAND="@0@"'.format(tenure_command.full_path()),
  dependencies: test_support,
)
foreach backend : test_backends + ['cluster']
  test(
    'tables on ' + backend,
    tables_test,
    args: '--gtest_filter=*/' + backend,
    depends: tenure_command,
    timeout: 300,
  )
endforeach
test('example of tables', tables_example)
