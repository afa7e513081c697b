project(
  'tenure',
  'cpp',
  version: '0.1.0',
  meson_version: '>=1.0',
  default_options: ['cpp_std=c++20', 'buildtype=release', 'warning_level=2', 'b_ndebug=if-release'],
)

cxx = meson.get_compiler('cpp')
add_project_arguments(
  cxx.get_supported_arguments('-Wshadow', '-Wnon-virtual-dtor', '-fno-semantic-interposition'),
  ['-fvisibility=hidden', '-fvisibility-inlines-hidden'],
  language: 'cpp',
)

if cxx.get_id() == 'clang' and cxx.version().version_compare('<20')
  # The library does not depend on it, but a program that uses the library has to opt in itself.
  warning('This compiler reads Array{Array{1}} as [1]; write Array{Value(Array{1})} for [[1]].')
  add_project_arguments('-DTENURE_ACCEPT_FLAT_BRACES', language: 'cpp')
endif

if cxx.get_id() == 'gcc' and cxx.version().version_compare('<13')
  # When optimising, it sees overlapping copies in "text" + std::string that are not there.
  add_project_arguments('-Wno-restrict', language: 'cpp')
endif

threads = dependency('threads')
abseil = []
foreach part : ['strings', 'str_format', 'time', 'flat_hash_map', 'flat_hash_set', 'inlined_vector']
  abseil += dependency('absl_' + part, include_type: 'system')
endforeach

# Each part is a static library that sees the public headers and its own side's directory only, so
# engine/ and backends/ cannot include each other.
public_headers = include_directories('include')
parts = []
subdir('backends')
subdir('engine')

exports = meson.current_source_dir() / 'exports.map'
libtenure = library(
  'tenure',
  link_whole: parts,
  # Calls within the library go direct, not through the dynamic linker's table.
  link_args: ['-Wl,-Bsymbolic-functions', '-Wl,--version-script=' + exports],
  link_depends: exports,
  version: meson.project_version(),
  install: true,
)
tenure_dep = declare_dependency(
  include_directories: public_headers,
  link_with: libtenure,
  dependencies: threads,
)

install_subdir('include/tenure', install_dir: get_option('includedir'))
import('pkgconfig').generate(
  libtenure,
  description: 'Shared, typed, live objects with lifetimes, in memory, on RocksDB or on Redis',
)

subdir('tools')
if get_option('tests')
  subdir('tests')
endif
if get_option('benchmarks')
  subdir('bench')
endif
