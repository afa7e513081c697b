store_part = static_library(
  'store',
  files(
    'arena.cpp',
    'batch.cpp',
    'clock.cpp',
    'command.cpp',
    'native_protocol.cpp',
    'reply.cpp',
    'store.cpp',
    'units.cpp',
    'url_claim.cpp',
  ),
  include_directories: backend_headers,
  dependencies: [abseil, threads],
)
parts += store_part
