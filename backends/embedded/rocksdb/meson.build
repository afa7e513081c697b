rocksdb = dependency('rocksdb', include_type: 'system')

disk_part = static_library(
  'disk',
  files(
    'descriptor.cpp',
    'directory.cpp',
    'directory_lock.cpp',
    'disk.cpp',
    'files.cpp',
    'fold.cpp',
    'journal.cpp',
    'journal_index.cpp',
    'milestones.cpp',
    'net_changes.cpp',
    'new_store.cpp',
    'process_exit.cpp',
    'row_table.cpp',
    'segment.cpp',
    'table_env.cpp',
    'table_errors.cpp',
    'write_backup.cpp',
  ),
  include_directories: backend_headers,
  dependencies: [abseil, threads, rocksdb, dependency('libxxhash', include_type: 'system')],
)
chosen_parts += disk_part
