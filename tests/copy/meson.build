visits = manual_programs['visits']
copy_test = executable(
  'copy_test',
  files(
    'bad_export_test.cpp',
    'copy_test.cpp',
    'export_test.cpp',
    'many_namespaces_test.cpp',
    'moving_test.cpp',
  ),
  cpp_args: [
    '-DTENURE_COMMAND="@0@"'.format(tenure_command.full_path()),
    '-DTENURE_VISITS="@0@"'.format(visits.full_path()),
    '-DTENURE_VISITS_PAGE="@0@"'.format(meson.project_source_root() / 'docs/backends.md'),
  ],
  link_with: page_reader,
  dependencies: test_support,
)
foreach backend : test_backends + ['cluster']
  test(
    'copy on ' + backend,
    copy_test,
    args: '--gtest_filter=*/' + backend,
    depends: [tenure_command, visits],
    timeout: 300,
  )
endforeach
