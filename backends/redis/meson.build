# Enough to call Tenure's own server, which is how a shared directory's owner is reached.
client_part = static_library(
  'client',
  files(
    'address.cpp',
    'client.cpp',
    'connection.cpp',
    'dial.cpp',
    'native_store.cpp',
    'pool.cpp',
    'remote_store.cpp',
    'reply_reader.cpp',
    'request.cpp',
    'server_error.cpp',
    'socket.cpp',
  ),
  cpp_args: asio_args,
  include_directories: backend_headers,
  dependencies: [abseil, threads, dependency('hiredis', include_type: 'system')],
)
chosen_parts += client_part

if get_option('redis')
  chosen_parts += static_library(
    'redis',
    files(
      'batch_plan.cpp',
      'batch_script.cpp',
      'cluster.cpp',
      'cluster_scan.cpp',
      'cluster_store.cpp',
      'open.cpp',
      'redis_store.cpp',
      'sentinels.cpp',
      'slot_map.cpp',
      'slots.cpp',
      'tls.cpp',
      'wide_reads.cpp',
    ),
    include_directories: backend_headers,
    dependencies: [abseil, threads, dependency('openssl', version: '>=3', include_type: 'system')],
  )
endif
