cmake_minimum_required(VERSION 3.22)
project(canond VERSION 0.1.0 DESCRIPTION "Streaming string deduplication" LANGUAGES C)

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR})
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
# Assertions guard users' data, so they stay on.
set(CMAKE_C_FLAGS_RELEASE "-O2 -g")

option(CANOND_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(CANOND_FUZZ "Build tests/fuzz with libFuzzer; needs clang and CANOND_SANITIZE" OFF)
option(CANOND_WERROR "Treat warnings in the source as errors" OFF)
option(BUILD_TESTING "Build the tests and benchmarks" ON)

include(GNUInstallDirs)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

add_compile_definitions(_GNU_SOURCE)
include_directories(${CMAKE_SOURCE_DIR})
if(CANOND_SANITIZE)
  add_compile_options(-O1 -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
endif()

if(CANOND_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

# Source targets link this privately; tests do not.
add_library(strict INTERFACE)
target_compile_options(strict INTERFACE -Wall -Wextra -Wshadow -Wconversion -Wformat=2 -Wstrict-prototypes
  -Wmissing-prototypes -Wvla $<$<BOOL:${CANOND_WERROR}>:-Werror>)

add_subdirectory(index)
add_subdirectory(connectors)
add_subdirectory(daemon)
add_subdirectory(daemon/package)
if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
