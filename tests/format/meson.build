test(
  'stored format',
  executable(
    'format_test',
    files('v1/open_test.cpp'),
    cpp_args: '-DTENURE_FORMAT_FILES="@0@"'.format(meson.current_source_dir()),
    dependencies: test_support,
  ),
  timeout: 300,
)
executable('write_format_v1', files('v1/write.cpp'), dependencies: tenure_dep)
