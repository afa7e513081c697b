gtest = [dependency('gtest', include_type: 'system'), dependency('gmock', include_type: 'system')]

subdir('support')
subdir('store')
subdir('embedded')
subdir('disk')
subdir('redis')
subdir('values')
subdir('objects')
subdir('coordination')
subdir('cli')
subdir('processes')
subdir('model')
subdir('server')
