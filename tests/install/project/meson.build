# A user's project. The checks copy it away and add readme.cpp, which is the README's program.
project('outside', 'cpp', default_options: ['cpp_std=c++20'])

tenure = dependency('tenure', version: '>=0.1')
executable('readme', 'readme.cpp', dependencies: tenure)
executable('boundary', 'boundary.cpp', dependencies: tenure, gnu_symbol_visibility: 'inlineshidden')
