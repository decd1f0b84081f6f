# klaxon_embed(TARGET SYMBOL FILE...) compiles files, named from the project's root, into TARGET as
# `const struct klx_embedded SYMBOL[]`. See include/klaxon/base/embedded.h.

if(NOT CMAKE_SCRIPT_MODE_FILE)
  function(klaxon_embed target symbol)
    set(output ${PROJECT_BINARY_DIR}/embedded/${symbol}.c)
    list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE inputs)
    add_custom_command(
      OUTPUT ${output}
      COMMAND ${CMAKE_COMMAND} -Doutput=${output} -Dsymbol=${symbol} "-Dfiles=${ARGN}"
              -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
      DEPENDS ${inputs} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
      WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
      VERBATIM)
    target_sources(${target} PRIVATE ${output})
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/include)
  endfunction()
  return()
endif()

set(code "#include \"klaxon/base/embedded.h\"\n\nconst struct klx_embedded ${symbol}[] = {\n")
foreach(file ${files})
  file(READ ${file} hex HEX)
  file(SIZE ${file} size)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${hex}")
  string(APPEND code "    {\"${file}\", {\"${bytes}\", ${size}}},\n")
endforeach()
file(WRITE ${output} "${code}    {0},\n};\n")
