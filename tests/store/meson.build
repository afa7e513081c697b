store_contract = executable(
  'store_contract_test',
  contract_sources,
  'candidates.cpp',
  dependencies: test_support,
)
foreach backend : test_backends + ['cold']
  test('store on ' + backend, store_contract, args: '--gtest_filter=*/' + backend, timeout: 300)
endforeach

test(
  'embedded store agrees with Redis',
  executable(
    'comparison_test',
    files(
      'command_generator.cpp',
      'comparison_test.cpp',
      'wire_comparison_test.cpp',
      'wire_peer.cpp',
    ),
    dependencies: test_support,
  ),
  timeout: 300,
)

test(
  'URLs and units',
  executable('url_test', files('units_test.cpp', 'url_test.cpp'), dependencies: test_support),
  timeout: 120,
)
