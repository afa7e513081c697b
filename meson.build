project(
  'tenure',
  'cpp',
  version: '0.1.0',
  meson_version: '>=1.0',
  default_options: ['cpp_std=c++20', 'buildtype=release', 'warning_level=2', 'b_ndebug=if-release'],
)

with_tests = get_option('tests') or get_option('benchmarks') or get_option('fuzzers')
if with_tests and not (get_option('rocksdb') and get_option('redis'))
  error('The tests, benchmarks and fuzzers need -Drocksdb=true and -Dredis=true.')
endif

cxx = meson.get_compiler('cpp')
add_project_arguments(
  cxx.get_supported_arguments('-Wshadow', '-Wnon-virtual-dtor', '-fno-semantic-interposition'),
  ['-fvisibility=hidden', '-fvisibility-inlines-hidden'],
  language: 'cpp',
)

# A subproject may get its parent's standard and optimisation, whatever its own defaults say. These
# flags are spelt in their long forms, since Meson takes the short ones for a mistake.
if cxx.get_define('__cplusplus').strip('L').to_int() < 202002
  add_project_arguments('--std=c++20', language: 'cpp')
endif
if meson.is_subproject() and get_option('always_optimize') and get_option('optimization') in ['0', 'g']
  add_project_arguments('--optimize=3', '-DNDEBUG', language: 'cpp')
endif

brace_args = []
if cxx.get_id() == 'clang' and cxx.version().version_compare('<20')
  # The library does not depend on it, but a program that uses the library has to opt in itself.
  warning('This compiler reads Array{Array{1}} as [1]; write Array{Value(Array{1})} for [[1]].')
  brace_args += '-DTENURE_ACCEPT_FLAT_BRACES'
endif
add_project_arguments(brace_args, language: 'cpp')

if cxx.get_id() == 'gcc' and cxx.version().version_compare('<13')
  # When optimising, it sees overlapping copies in "text" + std::string that are not there.
  add_project_arguments('-Wno-restrict', language: 'cpp')
endif

threads = dependency('threads')
abseil = []
foreach part : ['strings', 'str_format', 'time', 'flat_hash_map', 'flat_hash_set', 'inlined_vector']
  abseil += dependency('absl_' + part, include_type: 'system')
endforeach

subdir('tests/contract')

# Each part is a static library that sees the public headers and its own side's directory only, so
# engine/ and backends/ cannot include each other.
public_headers = include_directories('include')
parts = []
subdir('backends')
subdir('engine')
common_parts = parts
parts += chosen_parts

# The headers lay out classes, so a program is tied to one minor version of the library.
version_numbers = meson.project_version().split('.')
soversion = version_numbers[0] + '.' + version_numbers[1]

exports = meson.current_source_dir() / 'exports.map'
libtenure = library(
  'tenure',
  link_whole: parts,
  # Calls within the library go direct, not through the dynamic linker's table.
  link_args: ['-Wl,-Bsymbolic-functions', '-Wl,--version-script=' + exports],
  link_depends: exports,
  version: meson.project_version(),
  soversion: soversion,
  install: true,
)
tenure_dep = declare_dependency(
  include_directories: public_headers,
  link_with: libtenure,
  dependencies: threads,
)
install_subdir('include/tenure', install_dir: get_option('includedir'))

subdir('tools/packaging')
subdir('tools')
if with_tests
  subdir('tests')
endif
if get_option('benchmarks')
  subdir('bench')
endif
