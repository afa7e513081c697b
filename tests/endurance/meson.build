soak_test = executable(
  'soak_test',
  files('gauge.cpp', 'soak_test.cpp', 'soak_work.cpp'),
  dependencies: test_support,
)
foreach backend : ['memory', 'rocksdb', 'redis']
  test('soak on ' + backend, soak_test, args: '--gtest_filter=*/' + backend, timeout: 300)
endforeach

script = static_library('script', 'script.cpp', dependencies: tenure_dep)
script_runner = executable(
  'script_runner',
  'script_runner.cpp',
  link_with: script,
  dependencies: tenure_dep,
)
kill_test = executable(
  'kill_test',
  files('crash_site.cpp', 'kill_test.cpp', 'replay.cpp'),
  cpp_args: '-DTENURE_SCRIPT_RUNNER="@0@"'.format(script_runner.full_path()),
  link_with: script,
  dependencies: test_support,
)
test('kills', kill_test, depends: script_runner, timeout: 300)
