# A user's project. The checks copy it away and add readme.cpp, which is the README's program.
cmake_minimum_required(VERSION 3.19)
project(outside CXX)

foreach(other IN ITEMS 1.0 0.99 0.0.1...<0.1)
  find_package(tenure ${other} QUIET)
  if(tenure_FOUND)
    message(FATAL_ERROR "Tenure ${tenure_VERSION} was taken for ${other}")
  endif()
endforeach()
find_package(tenure 0.1...<2 REQUIRED)
find_package(tenure 0.1 REQUIRED)

add_executable(readme readme.cpp)
target_link_libraries(readme PRIVATE tenure::tenure)

add_executable(boundary boundary.cpp)
target_link_libraries(boundary PRIVATE tenure::tenure)
set_target_properties(boundary PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

find_package(tenure REQUIRED COMPONENTS contract)
add_executable(own_store EXCLUDE_FROM_ALL own_store.cpp)
target_link_libraries(own_store PRIVATE tenure::contract)
