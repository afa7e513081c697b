values_part = static_library(
  'values',
  files(
    'calendar.cpp',
    'containers.cpp',
    'decimal.cpp',
    'element.cpp',
    'order.cpp',
    'quote.cpp',
    'value.cpp',
  ),
  include_directories: public_headers,
  dependencies: abseil,
)
parts += values_part
