backend_headers = [public_headers, include_directories('.')]

# Only Boost's headers are used, which Meson's own search does not find everywhere.
cxx.has_header('boost/version.hpp', required: true)

# Asio is headers only, and Debian 12 ships no pkg-config file for it.
cxx.has_header('asio/version.hpp', required: true)
asio_args = [
  # With Asio's deprecated forms, a call also returns the error code that it fills in.
  '-DASIO_NO_DEPRECATED',
  # Asio finds this only after a standard header. Files that disagreed would mix new and free.
  '-DASIO_HAS_STD_ALIGNED_ALLOC=1',
]

subdir('store')
subdir('embedded')
subdir('server')
subdir('factory')
subdir('left_out')

# The parts that depend on the options. In place of a backend that is left out goes its stand-in.
chosen_parts = []
if get_option('rocksdb')
  subdir('embedded/rocksdb')
  subdir('shared')
else
  chosen_parts += no_rocksdb_part
endif
if get_option('rocksdb') or get_option('redis')
  subdir('redis')
endif
if not get_option('redis')
  chosen_parts += no_redis_part
endif
