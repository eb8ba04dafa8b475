# Translates a pipeline to HLSL and MSL as part of a build, and packs the results.
cmake_minimum_required(VERSION 3.21)
project(Shaders NONE)

find_package(Orchil REQUIRED)

set(folder "${PROJECT_SOURCE_DIR}/..")
foreach(stage vert frag)
    foreach(extension hlsl metal)
        set(output "lit.${stage}.${extension}")
        # The depfile names every file that the command read, so none is listed here.
        add_custom_command(OUTPUT ${output}
            COMMAND Orchil::command "${folder}/lit.${stage}.spv" -o ${output}
                --link "${folder}/lit.vert.spv" --link "${folder}/lit.frag.spv"
                --options "${folder}/orchil.toml"
                --depfile ${output}.d --keep-unchanged --quiet
            DEPENDS Orchil::command
            DEPFILE ${output}.d
            COMMENT "Translating ${output}"
            VERBATIM)
        list(APPEND outputs ${output})
    endforeach()
endforeach()

# This stands for a slow step such as DXC. Ninja skips it when no translation has changed.
add_custom_command(OUTPUT shaders.tar
    COMMAND "${CMAKE_COMMAND}" -E tar cf shaders.tar ${outputs}
    DEPENDS ${outputs}
    COMMENT "Packing"
    VERBATIM)
add_custom_target(shaders ALL DEPENDS shaders.tar)
