# Builds Orchil's C library and command with Cargo. docs/c-api.md says how to use it.
cmake_minimum_required(VERSION 3.21)

file(STRINGS Cargo.toml orchil_version_line REGEX "^version = " LIMIT_COUNT 1)
string(REGEX MATCH "[0-9.]+" orchil_version "${orchil_version_line}")
project(Orchil VERSION ${orchil_version} LANGUAGES C)

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

find_program(ORCHIL_CARGO cargo REQUIRED HINTS "$ENV{HOME}/.cargo/bin")
set(ORCHIL_CARGO_PROFILE release CACHE STRING "Cargo's profile: release or dev")
set(ORCHIL_CARGO_TARGET_DIR "${PROJECT_BINARY_DIR}/cargo" CACHE PATH "Where Cargo builds")
option(ORCHIL_INSTALL "Install Orchil with this project" ${PROJECT_IS_TOP_LEVEL})

string(REGEX REPLACE "^dev$" debug profile_folder ${ORCHIL_CARGO_PROFILE})
set(ORCHIL_LIB_DIR "${ORCHIL_CARGO_TARGET_DIR}/${profile_folder}")
set(ORCHIL_BIN_DIR "${ORCHIL_LIB_DIR}")
set(ORCHIL_INCLUDE_DIR "${PROJECT_SOURCE_DIR}/c-api/include")
include(c-api/cmake/OrchilTargets.cmake)

# Cargo knows what is out of date, so it always runs.
add_custom_target(orchil_cargo ALL
    COMMAND "${ORCHIL_CARGO}" build --locked --package orchil --package orchil-c
        --profile ${ORCHIL_CARGO_PROFILE} --target-dir "${ORCHIL_CARGO_TARGET_DIR}"
    BYPRODUCTS ${ORCHIL_LINKED_FILES} ${ORCHIL_RUN_FILES}
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    USES_TERMINAL VERBATIM)
foreach(target static shared command)
    add_dependencies(Orchil::${target} orchil_cargo)
endforeach()

if(ORCHIL_INSTALL)
    set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/Orchil")
    configure_package_config_file(c-api/cmake/OrchilConfig.cmake.in OrchilConfig.cmake
        INSTALL_DESTINATION "${package_dir}"
        PATH_VARS CMAKE_INSTALL_BINDIR CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR)
    write_basic_package_version_file(OrchilConfigVersion.cmake COMPATIBILITY AnyNewerVersion)

    # Paths relative to the file itself let the installed tree be moved.
    file(RELATIVE_PATH pc_include_dir
        "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
    list(TRANSFORM ORCHIL_SYSTEM_LIBRARIES PREPEND -l OUTPUT_VARIABLE pc_private_libraries)
    list(JOIN pc_private_libraries " " pc_private_libraries)
    configure_file(c-api/cmake/orchil.pc.in orchil.pc @ONLY)

    install(FILES c-api/include/orchil.h TYPE INCLUDE)
    install(FILES ${ORCHIL_LINKED_FILES} TYPE LIB)
    install(PROGRAMS ${ORCHIL_RUN_FILES} TYPE BIN)
    install(FILES "${PROJECT_BINARY_DIR}/orchil.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
    install(FILES
        c-api/cmake/OrchilTargets.cmake
        "${PROJECT_BINARY_DIR}/OrchilConfig.cmake"
        "${PROJECT_BINARY_DIR}/OrchilConfigVersion.cmake"
        DESTINATION "${package_dir}")
endif()
