# A user's project. The checks copy it away and add readme.cpp, which is the README's program.
project('outside', 'cpp', default_options: ['cpp_std=c++20'])

tenure = dependency('tenure', version: '>=0.1')
executable('readme', 'readme.cpp', dependencies: tenure)
executable('boundary', 'boundary.cpp', dependencies: tenure, gnu_symbol_visibility: 'inlineshidden')

# A subproject's contract brings its sources along, and an installed one lists them.
contract = dependency('tenure-contract')
executable(
  'own_store',
  'own_store.cpp',
  contract.get_variable('sources', default_value: '').split(),
  dependencies: contract,
  build_by_default: false,
)
