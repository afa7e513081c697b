tenure_command = executable(
  'tenure',
  files(
    'cli/activity.cpp',
    'cli/child.cpp',
    'cli/command_line.cpp',
    'cli/copy_command.cpp',
    'cli/defaults_command.cpp',
    'cli/export_commands.cpp',
    'cli/file_streams.cpp',
    'cli/input.cpp',
    'cli/json_limits.cpp',
    'cli/lifetime_commands.cpp',
    'cli/list_command.cpp',
    'cli/lock_command.cpp',
    'cli/main.cpp',
    'cli/outline.cpp',
    'cli/output.cpp',
    'cli/picture.cpp',
    'cli/progress.cpp',
    'cli/serve_command.cpp',
    'cli/session.cpp',
    'cli/stats_command.cpp',
    'cli/text_table.cpp',
    'cli/tree_command.cpp',
    'cli/upkeep_commands.cpp',
    'cli/value_commands.cpp',
    'cli/wording.cpp',
  ),
  cpp_args: '-DTENURE_VERSION="@0@"'.format(meson.project_version()),
  dependencies: [tenure_dep, abseil, dependency('CLI11', include_type: 'system')],
  install: true,
  install_rpath: command_rpath,
)
meson.override_find_program('tenure', tenure_command)

example = {'dependencies': tenure_dep, 'build_by_default': with_tests}
tables_example = executable('tenure-tables', files('examples/tables.cpp'), kwargs: example)
demo = executable('tenure-demo', files('examples/demo.cpp'), kwargs: example)

type_examples = {}
foreach name : ['standard_types', 'codecs', 'records']
  type_examples += {
    name: executable(
      'tenure-' + name.replace('_', '-'),
      'examples' / name + '.cpp',
      kwargs: example,
    ),
  }
endforeach
