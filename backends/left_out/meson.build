# A stand-in defines all that the rest of the library calls in a backend, and refuses to open it.
no_rocksdb_part = static_library(
  'no_rocksdb',
  files('no_rocksdb.cpp'),
  include_directories: backend_headers,
  dependencies: abseil,
  build_by_default: false,
)
no_redis_part = static_library(
  'no_redis',
  files('no_redis.cpp'),
  include_directories: backend_headers,
  build_by_default: false,
)
