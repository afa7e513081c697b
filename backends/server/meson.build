server_part = static_library(
  'server',
  files(
    'blocking_pop.cpp',
    'command_index.cpp',
    'connection.cpp',
    'connection_commands.cpp',
    'info_commands.cpp',
    'keyspace_commands.cpp',
    'native_commands.cpp',
    'output.cpp',
    'pipeline.cpp',
    'request_parser.cpp',
    'server.cpp',
    'service.cpp',
    'session.cpp',
    'transaction_commands.cpp',
    'waitlist.cpp',
  ),
  cpp_args: [asio_args, '-DTENURE_VERSION="@0@"'.format(meson.project_version())],
  include_directories: backend_headers,
  dependencies: [abseil, threads],
)
parts += server_part
