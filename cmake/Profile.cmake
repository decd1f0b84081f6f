# A profile-guided build, with GCC. It first builds an instrumented klaxon in a directory of its own
# and has that scan tests/recordings, so the compiler learns from real control planes and never
# from the benchmark's load.

if(CMAKE_SCRIPT_MODE_FILE)
  file(REMOVE_RECURSE ${profile})
  file(GLOB recordings LIST_DIRECTORIES true ${source}/tests/recordings/*/*)
  if(NOT recordings)
    message(FATAL_ERROR "${source}/tests/recordings holds nothing to train on")
  endif()
  # One run for all, or loading the rules would outweigh reading the logs.
  execute_process(COMMAND ${klaxon} scan ${recordings} OUTPUT_QUIET ERROR_VARIABLE errors
                  RESULT_VARIABLE failed)
  if(failed)
    message(FATAL_ERROR "Could not train on the recordings: ${errors}")
  endif()
  return()
endif()

if(NOT CMAKE_C_COMPILER_ID STREQUAL "GNU" OR CMAKE_C_COMPILER_VERSION VERSION_LESS 11)
  message(FATAL_ERROR "KLAXON_PROFILE_GUIDED needs GCC 11 or later")
endif()

set(profile ${PROJECT_BINARY_DIR}/profile)
set(instrumented ${PROJECT_BINARY_DIR}/instrumented)

# Without its build directory, an object's profile has the same name in both builds.
set(flags "-fprofile-generate=${profile} -fprofile-prefix-path=${instrumented} -fprofile-update=atomic")
include(ExternalProject)
ExternalProject_Add(
  training
  SOURCE_DIR ${PROJECT_SOURCE_DIR}
  BINARY_DIR ${instrumented}
  CMAKE_ARGS -DCMAKE_C_COMPILER=${CMAKE_C_COMPILER} -DCMAKE_C_FLAGS=${flags}
  BUILD_ALWAYS ON
  INSTALL_COMMAND ${CMAKE_COMMAND} -Dklaxon=${instrumented}/klaxon -Dsource=${PROJECT_SOURCE_DIR}
                  -Dprofile=${profile} -P ${CMAKE_CURRENT_LIST_FILE})

# What the recordings never reach, such as `watch`, is optimised as in a plain build. What they
# reach seldom may fill another cluster's log, so it counts as hot too, and is not made small.
set(all_is_hot --param=hot-bb-count-ws-permille=1000)
target_link_options(klaxon PRIVATE ${all_is_hot})
get_directory_property(targets BUILDSYSTEM_TARGETS)
list(REMOVE_ITEM targets training)
foreach(target ${targets})
  add_dependencies(${target} training)
  target_compile_options(${target} PRIVATE -fprofile-use=${profile} -fprofile-partial-training
                                           -fprofile-prefix-path=${PROJECT_BINARY_DIR} ${all_is_hot})
endforeach()
