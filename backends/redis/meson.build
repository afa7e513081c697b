# Asio is headers only, and Debian 12 ships no pkg-config file for it.
cxx.has_header('asio/version.hpp', required: true)

parts += static_library(
  'redis',
  files(
    'batch_plan.cpp',
    'batch_script.cpp',
    'client.cpp',
    'cluster.cpp',
    'cluster_scan.cpp',
    'cluster_store.cpp',
    'connection.cpp',
    'dial.cpp',
    'native_store.cpp',
    'open.cpp',
    'pool.cpp',
    'redis_store.cpp',
    'remote_store.cpp',
    'reply_reader.cpp',
    'request.cpp',
    'sentinels.cpp',
    'server_error.cpp',
    'slot_map.cpp',
    'slots.cpp',
    'socket.cpp',
    'tls.cpp',
    'wide_reads.cpp',
  ),
  include_directories: backend_headers,
  dependencies: [
    abseil,
    threads,
    dependency('hiredis', include_type: 'system'),
    dependency('openssl', version: '>=3', include_type: 'system'),
  ],
)
