cmake_minimum_required(VERSION 3.21)
project(DrawLit C)

find_package(Orchil REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(Graphics REQUIRED IMPORTED_TARGET egl glesv2 libpng)

add_executable(draw_lit main.c context.c scene.c)
target_link_libraries(draw_lit PRIVATE Orchil::static PkgConfig::Graphics m)
