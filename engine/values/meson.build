values_part = static_library(
  'values',
  files(
    'calendar.cpp',
    'characters.cpp',
    'codec.cpp',
    'containers.cpp',
    'decimal.cpp',
    'element.cpp',
    'json_forms.cpp',
    'json_reader.cpp',
    'json_writer.cpp',
    'measure.cpp',
    'order.cpp',
    'quote.cpp',
    'sorting.cpp',
    'value.cpp',
  ),
  include_directories: public_headers,
  dependencies: [
    abseil,
    dependency('nlohmann_json', include_type: 'system'),
    dependency('simdjson', include_type: 'system'),
  ],
)
parts += values_part
