model_test = executable(
  'model_test',
  files(
    '../objects/objects.cpp',
    'arguments.cpp',
    'container_operations.cpp',
    'driver.cpp',
    'model.cpp',
    'model_settlement.cpp',
    'model_test.cpp',
    'name_operations.cpp',
  ),
  dependencies: test_support,
)

foreach backend : test_backends
  test('model on ' + backend, model_test, args: '--gtest_filter=*/' + backend, timeout: 600)
endforeach
