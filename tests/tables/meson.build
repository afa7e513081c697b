tables_test = executable(
  'tables_test',
  files('tables_test.cpp', 'versions_test.cpp'),
  cpp_args: '-DTENURE_COMMAND="@0@"'.format(tenure_command.full_path()),
  dependencies: object_test_support,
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
