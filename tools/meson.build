tenure_command = executable(
  'tenure',
  files(
    'cli/child.cpp',
    'cli/command_line.cpp',
    'cli/copy_command.cpp',
    'cli/input.cpp',
    'cli/json_limits.cpp',
    'cli/lifetime_commands.cpp',
    'cli/lock_command.cpp',
    'cli/main.cpp',
    'cli/output.cpp',
    'cli/progress.cpp',
    'cli/serve_command.cpp',
    'cli/session.cpp',
    'cli/upkeep_commands.cpp',
    'cli/value_commands.cpp',
  ),
  cpp_args: '-DTENURE_VERSION="@0@"'.format(meson.project_version()),
  dependencies: [tenure_dep, abseil, dependency('CLI11', include_type: 'system')],
  install: true,
  install_rpath: get_option('prefix') / get_option('libdir'),
)

visits = executable('tenure-visits', files('examples/visits.cpp'), dependencies: tenure_dep)
tables_example = executable('tenure-tables', files('examples/tables.cpp'), dependencies: tenure_dep)
demo = executable('tenure-demo', files('examples/demo.cpp'), dependencies: tenure_dep)

type_examples = {}
foreach name : ['standard_types', 'codecs', 'records']
  type_examples += {
    name: executable(
      'tenure-' + name.replace('_', '-'),
      'examples' / name + '.cpp',
      dependencies: tenure_dep,
    ),
  }
endforeach
