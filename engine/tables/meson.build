# It sees the public headers only, as a user's own type would.
parts += static_library(
  'tables',
  files(
    'changes.cpp',
    'chunk.cpp',
    'column.cpp',
    'expand.cpp',
    'index.cpp',
    'labels.cpp',
    'packing.cpp',
    'reading.cpp',
    'table.cpp',
    'version.cpp',
  ),
  include_directories: public_headers,
  dependencies: dependency('libxxhash', include_type: 'system'),
)
