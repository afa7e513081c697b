example_paths = []
example_programs = []
foreach name, program : type_examples
  example_paths += '-DTENURE_@0@="@1@"'.format(name.to_upper(), program.full_path())
  example_programs += program
endforeach

types_test = executable(
  'types_test',
  files(
    'codecs_test.cpp',
    'programs_test.cpp',
    'records_test.cpp',
    'standard_test.cpp',
  ),
  cpp_args: example_paths + [
    '-DTENURE_COMPILER="@0@"'.format(cxx.cmd_array()[-1]),
    '-DTENURE_SOURCE="@0@"'.format(meson.project_source_root()),
  ],
  include_directories: include_directories('../../tools'),
  dependencies: object_test_support,
)

foreach backend : test_backends
  test(
    'own types on ' + backend,
    types_test,
    args: '--gtest_filter=*/' + backend,
    depends: example_programs,
    timeout: 300,
  )
endforeach
test('own types that must not compile', types_test, args: '--gtest_filter=Mistakes.*', timeout: 300)
