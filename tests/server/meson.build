# For a program that includes wire.h.
wire_library = static_library(
  'wire',
  'wire.cpp',
  include_directories: [public_headers, support_headers],
  dependencies: gtest,
)

server_test = executable(
  'server_test',
  files('clients_test.cpp', 'commands_test.cpp', 'connections_test.cpp', 'parser_test.cpp'),
  cpp_args: '-DTENURE_COMMAND="@0@"'.format(tenure_command.full_path()),
  include_directories: backend_headers,
  link_with: wire_library,
  dependencies: [internal_test_support, dependency('hiredis', include_type: 'system')],
)
test('server', server_test, depends: tenure_command, timeout: 300)
