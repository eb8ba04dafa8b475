# A project that uses Orchil: installed, or fetched if FETCHCONTENT_SOURCE_DIR_ORCHIL names a checkout.
cmake_minimum_required(VERSION 3.21)
project(OrchilTests C CXX)

if(FETCHCONTENT_SOURCE_DIR_ORCHIL)
    include(FetchContent)
    FetchContent_Declare(Orchil SOURCE_DIR "${FETCHCONTENT_SOURCE_DIR_ORCHIL}")
    FetchContent_MakeAvailable(Orchil)
else()
    find_package(Orchil 0.1 REQUIRED)
endif()
find_package(Threads REQUIRED)

set(CMAKE_C_STANDARD 99)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 11)
set(CMAKE_CXX_EXTENSIONS OFF)
# CMake would call the header a system one, and so hide its warnings.
set(CMAKE_NO_SYSTEM_FROM_IMPORTED ON)
add_compile_options(-Wall -Wextra -Wpedantic -Werror)

add_executable(from_c from_c.c)
target_link_libraries(from_c PRIVATE Orchil::static Threads::Threads)

add_executable(from_cpp from_cpp.cpp)
target_link_libraries(from_cpp PRIVATE Orchil::shared Threads::Threads)
