# The Store contract, compiled once for every program that defines candidates for it.
contract = declare_dependency(
  include_directories: contract_headers,
  link_whole: static_library(
    'contract',
    contract_sources,
    include_directories: public_headers,
    dependencies: gtest,
  ),
)

store_contract = executable(
  'store_contract_test',
  'candidates.cpp',
  dependencies: [contract, test_support],
)
foreach backend : test_backends + ['cold']
  test('store on ' + backend, store_contract, args: '--gtest_filter=*/' + backend, timeout: 300)
endforeach
test(
  'store on sandbox',
  store_contract,
  # That server's own expiry cycle runs, and takes keys that the steps were to count.
  args: '--gtest_filter=*/sandbox:-*StepsRemoveEveryExpiredKey*',
  timeout: 300,
)

command_generator = static_library(
  'command_generator',
  'command_generator.cpp',
  include_directories: [public_headers, support_headers],
)
test(
  'embedded store agrees with Redis',
  executable(
    'comparison_test',
    files(
      'comparison_test.cpp',
      'wire_comparison_test.cpp',
      'wire_peer.cpp',
    ),
    link_with: command_generator,
    dependencies: test_support,
  ),
  timeout: 300,
)

test(
  'URLs and units',
  executable('url_test', files('units_test.cpp', 'url_test.cpp'), dependencies: test_support),
  timeout: 120,
)
