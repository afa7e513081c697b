model_test = executable(
  'model_test',
  files(
    'arguments.cpp',
    'container_operations.cpp',
    'driver.cpp',
    'lifetime_operations.cpp',
    'list_operations.cpp',
    'model.cpp',
    'model_settlement.cpp',
    'model_test.cpp',
    'name_operations.cpp',
  ),
  dependencies: object_test_support,
)

foreach backend : test_backends
  test('model on ' + backend, model_test, args: '--gtest_filter=*/' + backend, timeout: 600)
endforeach
