values_test = executable(
  'values_test',
  files('element_test.cpp', 'json_test.cpp', 'scalars_test.cpp', 'value_test.cpp'),
  include_directories: include_directories('../../engine'),
  dependencies: internal_test_support,
)
test('values', values_test)
