parts += static_library(
  'factory',
  files('open.cpp', 'option_reader.cpp', 'url.cpp'),
  include_directories: backend_headers,
  dependencies: [abseil, dependency('liburiparser', include_type: 'system')],
)
