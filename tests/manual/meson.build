# page.h says how the manual's examples are written.
# The pages that have fragments of C++, and the whole programs with their pages.
pages_with_fragments = [
  'backends',
  'command-line',
  'lifetimes',
  'locks',
  'objects',
  'own-types',
  'testing',
]
whole_programs = {
  'my_store_test': 'docs/testing.md',
  'shop': 'README.md',
  'visits': 'docs/backends.md',
}

extractions = {}
foreach page : pages_with_fragments
  extractions += {page + '-fragments': ['docs' / page + '.md', []]}
endforeach
foreach name, page : whole_programs
  extractions += {name: [page, [name + '.cpp']]}
endforeach

page_reader = static_library('page', 'page.cpp')
extract = executable('extract', 'extract.cpp', link_with: page_reader)
manual_programs = {}
foreach name, source : extractions
  manual_programs += {
    name: executable(
      name,
      custom_target(
        input: meson.project_source_root() / source[0],
        output: name + '.cpp',
        command: [extract, '@INPUT@', source[1]],
        capture: true,
      ),
      cpp_args: ['-Wno-unused', '-Wno-shadow'],
      dependencies: [tenure_dep, gtest, dependency('gtest_main', include_type: 'system')]
        + (name == 'my_store_test' ? [contract] : []),
    ),
  }
endforeach

needed = [tenure_command]
foreach name, program : manual_programs
  needed += program
endforeach
test(
  'manual',
  executable(
    'manual_test',
    'manual_test.cpp',
    cpp_args: [
      '-DTENURE_COMMAND="@0@"'.format(tenure_command.full_path()),
      '-DTENURE_MANUAL_PROGRAMS="@0@"'.format(meson.current_build_dir()),
      '-DTENURE_SOURCE="@0@"'.format(meson.project_source_root()),
    ],
    link_with: page_reader,
    dependencies: [test_support, abseil],
  ),
  depends: needed,
  timeout: 300,
)
