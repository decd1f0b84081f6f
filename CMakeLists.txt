cmake_minimum_required(VERSION 3.21)
project(klaxon VERSION 0.2.0 LANGUAGES C
        DESCRIPTION "Kubernetes-aware anomaly detector and alert emitter")

option(KLAXON_TESTS "Build the unit tests (needs cmocka)" OFF)
option(KLAXON_WERROR "Treat warnings as errors" OFF)
option(KLAXON_PROFILE_GUIDED "Build twice, and optimise by a profile of tests/recordings" OFF)
set(KLAXON_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize=")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
include(cmake/Compiler.cmake)

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
foreach(library gnutls libcjson libcurl liblzma libmicrohttpd libpcre2-8 libxxhash libzstd yaml-0.1
                zlib)
  pkg_check_modules(${library} REQUIRED IMPORTED_TARGET ${library})
endforeach()
find_library(unistring unistring REQUIRED) # it has no pkg-config file

# One static library per folder of src/, linked to what that folder may use.
function(klaxon_folder name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/${name}/*.c)
  list(FILTER sources EXCLUDE REGEX "/main\\.c$")
  add_library(klx_${name} STATIC ${sources})
  target_include_directories(klx_${name} PUBLIC include PRIVATE src)
  target_link_libraries(klx_${name} PUBLIC ${ARGN})
endfunction()

klaxon_folder(base PkgConfig::libcjson PkgConfig::libxxhash ${unistring} Threads::Threads m)
klaxon_folder(model klx_base)
klaxon_folder(yaml klx_model PkgConfig::yaml-0.1)
klaxon_folder(http klx_base PkgConfig::libcurl)
klaxon_folder(kube klx_model)
klaxon_folder(input klx_kube klx_http
              PkgConfig::gnutls PkgConfig::liblzma PkgConfig::libzstd PkgConfig::zlib)
klaxon_folder(parse klx_kube)
klaxon_folder(rules klx_yaml klx_kube PkgConfig::libpcre2-8)
klaxon_folder(engine klx_rules)
klaxon_folder(incident klx_rules)
klaxon_folder(pipeline klx_input klx_parse klx_engine klx_incident)
klaxon_folder(analysis klx_pipeline)
klaxon_folder(notify klx_model klx_http)
klaxon_folder(report klx_rules)
klaxon_folder(daemon klx_pipeline klx_notify klx_report PkgConfig::libmicrohttpd)
klaxon_folder(cli klx_daemon klx_analysis)

# Little time is spent in these, and their code is resident on every node that runs `watch`.
if(CMAKE_BUILD_TYPE STREQUAL "Release")
  foreach(name cli daemon http incident notify report)
    target_compile_options(klx_${name} PRIVATE -Os)
  endforeach()
endif()

include(cmake/Embed.cmake)
file(GLOB pack CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} rules/*.yaml)
klaxon_embed(klx_rules klx_pack_files ${pack})
klaxon_embed(klx_report klx_report_style src/report/page.css)
klaxon_embed(klx_report klx_alertmanager_head src/report/alertmanager.yaml)
klaxon_embed(klx_report klx_alertmanager_template examples/alertmanager/klaxon.tmpl)
klaxon_embed(klx_cli klx_runbook_files docs/runbooks.md)

add_executable(klaxon src/cli/main.c)
target_link_libraries(klaxon PRIVATE klx_cli)
if(KLAXON_PROFILE_GUIDED)
  include(cmake/Profile.cmake)
endif()
include(cmake/Install.cmake)

if(KLAXON_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
