backend_headers = [public_headers, include_directories('.')]

subdir('store')
subdir('embedded/rocksdb')
subdir('embedded')
subdir('redis')
subdir('server')
subdir('shared')
subdir('factory')
