# How pkg-config, CMake and a parent project find the library and the Store contract.

# The way from each of these directories to the prefix, so that the whole can be moved.
prefix_from = {}
foreach name : ['bindir', 'libdir']
  steps = []
  foreach step : get_option(name).split('/')
    steps += '..'
  endforeach
  prefix_from += {name: get_option(name).startswith('/') ? get_option('prefix') : '/'.join(steps)}
endforeach
command_rpath = '$ORIGIN' / prefix_from['bindir'] / get_option('libdir')

# Only a static link needs our dependencies. They have a file of their own because pkg-config would
# demand even private ones from every user of the shared library.
pkgconfig = import('pkgconfig')
is_static = get_option('default_library') == 'static'
if get_option('default_library') != 'shared'
  pkgconfig.generate(
    name: 'tenure-dependencies',
    description: 'What libtenure.a has to be linked with',
    libraries: declare_dependency(link_whole: parts),
  )
endif
pkgconfig.generate(
  name: 'tenure',
  description: 'Shared, typed, live objects with lifetimes, in memory, on RocksDB or on Redis',
  libraries: ['-L${libdir}', '-ltenure', threads],
  requires: is_static ? ['tenure-dependencies'] : [],
)

contract_dir = '${prefix}' / contract_install_dir
contract_names = []
contract_paths = []
foreach source : contract_sources
  contract_names += import('fs').name(source)
  contract_paths += '${contractdir}' / contract_names[-1]
endforeach
pkgconfig.generate(
  name: 'tenure-contract',
  description: 'Tests for a Store of your own: compile them from the variable sources',
  requires: ['tenure', 'gtest_main'],
  unescaped_variables: {'contractdir': contract_dir, 'sources': ' '.join(contract_paths)},
  extra_cflags: '-I${contractdir}',
)

meson.override_dependency('tenure', tenure_dep)
if meson.is_subproject()
  gtest_main = dependency('gtest_main', required: false, allow_fallback: false)
  meson.override_dependency(
    'tenure-contract',
    not gtest_main.found() ? gtest_main : declare_dependency(
      sources: contract_sources,
      include_directories: contract_headers,
      dependencies: [tenure_dep, gtest_main],
    ),
  )
endif

foreach name : ['tenure-config.cmake', 'tenure-config-version.cmake']
  configure_file(
    input: name + '.in',
    output: name,
    format: 'cmake@',
    configuration: {
      'VERSION': meson.project_version(),
      'MAJOR': version_numbers[0],
      'KIND': is_static ? 'STATIC' : 'SHARED',
      'LIBRARY': is_static ? 'libtenure.a' : 'libtenure.so.' + soversion,
      'INCLUDEDIR': prefix_from['libdir'] / get_option('includedir'),
      'CONTRACTDIR': prefix_from['libdir'] / contract_install_dir,
      'CONTRACT_SOURCES': ' '.join(contract_names),
    },
    install_dir: get_option('libdir') / 'cmake/tenure',
  )
endforeach
