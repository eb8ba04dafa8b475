# Declares Orchil::static, Orchil::shared and Orchil::command for the files in ORCHIL_LIB_DIR,
# ORCHIL_BIN_DIR and ORCHIL_INCLUDE_DIR, which lie in Cargo's folder or in an installed tree.

set(orchil_static "${ORCHIL_LIB_DIR}/${CMAKE_STATIC_LIBRARY_PREFIX}orchil_c${CMAKE_STATIC_LIBRARY_SUFFIX}")
set(orchil_command "${ORCHIL_BIN_DIR}/orchil${CMAKE_EXECUTABLE_SUFFIX}")

add_library(Orchil::static STATIC IMPORTED GLOBAL)
add_library(Orchil::shared SHARED IMPORTED GLOBAL)
add_executable(Orchil::command IMPORTED GLOBAL)

# ORCHIL_SYSTEM_LIBRARIES are those that Rust's standard library needs.
if(WIN32)
    set(orchil_shared "${ORCHIL_BIN_DIR}/orchil_c.dll")
    set(orchil_import "${ORCHIL_LIB_DIR}/${CMAKE_IMPORT_LIBRARY_PREFIX}orchil_c.dll${CMAKE_STATIC_LIBRARY_SUFFIX}")
    set_target_properties(Orchil::shared PROPERTIES IMPORTED_IMPLIB "${orchil_import}")
    set(ORCHIL_LINKED_FILES "${orchil_static}" "${orchil_import}")
    set(ORCHIL_RUN_FILES "${orchil_command}" "${orchil_shared}")
    set(ORCHIL_SYSTEM_LIBRARIES ntdll userenv ws2_32 dbghelp)
else()
    set(orchil_shared "${ORCHIL_LIB_DIR}/liborchil_c${CMAKE_SHARED_LIBRARY_SUFFIX}")
    set(ORCHIL_LINKED_FILES "${orchil_static}" "${orchil_shared}")
    set(ORCHIL_RUN_FILES "${orchil_command}")
    set(ORCHIL_SYSTEM_LIBRARIES pthread m ${CMAKE_DL_LIBS})
endif()

set_target_properties(Orchil::static PROPERTIES
    IMPORTED_LOCATION "${orchil_static}"
    INTERFACE_INCLUDE_DIRECTORIES "${ORCHIL_INCLUDE_DIR}"
    INTERFACE_LINK_LIBRARIES "${ORCHIL_SYSTEM_LIBRARIES}")
set_target_properties(Orchil::shared PROPERTIES
    IMPORTED_LOCATION "${orchil_shared}"
    IMPORTED_NO_SONAME TRUE
    INTERFACE_INCLUDE_DIRECTORIES "${ORCHIL_INCLUDE_DIR}")
set_target_properties(Orchil::command PROPERTIES IMPORTED_LOCATION "${orchil_command}")
