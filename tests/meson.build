gtest = [dependency('gtest', include_type: 'system'), dependency('gmock', include_type: 'system')]
if get_option('b_sanitize') != 'none'
  # The time goes into running the library, and into compiling the tests.
  gtest += declare_dependency(compile_args: '-O0')
endif

subdir('support')
subdir('store')
subdir('embedded')
subdir('disk')
subdir('power')
subdir('redis')
subdir('cluster')
subdir('values')
subdir('objects')
subdir('tables')
subdir('coordination')
subdir('server')
subdir('cli')
subdir('processes')
subdir('model')
subdir('config')
subdir('manual')
subdir('copy')
subdir('types')
subdir('endurance')
subdir('limits')
subdir('install')
subdir('fuzz')
