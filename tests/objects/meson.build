# For a program whose fixtures come from ObjectTest, in objects.h.
object_test_support = declare_dependency(
  link_with: static_library('object_test', 'objects.cpp', dependencies: test_support),
  dependencies: test_support,
)

objects_writer = executable('writer', 'writer.cpp', dependencies: tenure_dep)

objects_test = executable(
  'objects_test',
  files(
    'dicts_test.cpp',
    'domains_test.cpp',
    'expiry_test.cpp',
    'gc_test.cpp',
    'inspect_test.cpp',
    'kills_test.cpp',
    'layout_test.cpp',
    'lifetimes_test.cpp',
    'lists_test.cpp',
    'names_test.cpp',
    'round_trips_test.cpp',
    'sets_test.cpp',
    'sharing_test.cpp',
    'trees_test.cpp',
  ),
  cpp_args: '-DTENURE_WRITER="@0@"'.format(objects_writer.full_path()),
  dependencies: object_test_support,
)

foreach backend : test_backends + ['sentinel', 'tls', 'cluster']
  test(
    'objects on ' + backend,
    objects_test,
    args: '--gtest_filter=*/' + backend,
    depends: objects_writer,
    timeout: 600,
  )
endforeach

mixed_worker = executable('mixed_worker', 'mixed_worker.cpp', dependencies: tenure_dep)

# A program of its own, so that `tools/dev tsan` has little to compile.
sharing_threads_test = executable(
  'sharing_threads_test',
  'threads_test.cpp',
  cpp_args: '-DTENURE_MIXED_WORKER="@0@"'.format(mixed_worker.full_path()),
  dependencies: object_test_support,
)

foreach backend : test_backends
  test(
    'sharing between threads on ' + backend,
    sharing_threads_test,
    args: '--gtest_filter=*/' + backend,
    depends: mixed_worker,
    suite: 'threads',
    timeout: 600,
  )
endforeach
