# The Store contract. It is installed as sources, for the author of a new store to compile, so this
# file is read even when the tests are off, and builds nothing.
contract_sources = files(
  'batch_test.cpp',
  'commands_test.cpp',
  'expiry_test.cpp',
  'key_value_test.cpp',
  'large_batch_test.cpp',
  'scan_test.cpp',
  'wait_test.cpp',
)
contract_headers = include_directories('.')
contract_install_dir = get_option('datadir') / 'tenure' / 'contract'

install_data(contract_sources, 'observing.h', 'store_contract.h', install_dir: contract_install_dir)
