backend_headers = [public_headers, include_directories('.')]

# Only Boost's headers are used, which Meson's own search does not find everywhere.
cxx.has_header('boost/version.hpp', required: true)

# Asio is headers only, and Debian 12 ships no pkg-config file for it.
cxx.has_header('asio/version.hpp', required: true)
# With Asio's deprecated forms, a call also returns the error code that it fills in.
asio = declare_dependency(compile_args: '-DASIO_NO_DEPRECATED', dependencies: threads)

subdir('store')
subdir('embedded/rocksdb')
subdir('embedded')
subdir('redis')
subdir('server')
subdir('shared')
subdir('factory')
