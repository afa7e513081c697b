backend_headers = [public_headers, include_directories('.')]

# Only Boost's headers are used, which Meson's own search does not find everywhere.
cxx.has_header('boost/version.hpp', required: true)

subdir('store')
subdir('embedded/rocksdb')
subdir('embedded')
subdir('redis')
subdir('server')
subdir('shared')
subdir('factory')
