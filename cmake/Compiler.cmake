# Language level, warnings, optimisation, hardening and sanitizers for every target.

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_definitions(_GNU_SOURCE _FILE_OFFSET_BITS=64 KLX_VERSION_TEXT="${PROJECT_VERSION}")
add_compile_options(-Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes
                    -Wvla -ffile-prefix-map=${PROJECT_SOURCE_DIR}/=)
if(KLAXON_WERROR)
  add_compile_options(-Werror)
endif()

if(KLAXON_SANITIZE)
  add_compile_options(-O1 -fsanitize=${KLAXON_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${KLAXON_SANITIZE})
elseif(CMAKE_BUILD_TYPE STREQUAL "Release")
  # Assertions stay on: they guard invariants, and none is on a hot path.
  set(CMAKE_C_FLAGS_RELEASE "-O3")
  add_compile_options(-fno-plt -fstack-protector-strong -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2)
  add_link_options(-Wl,-z,relro,-z,now)
  include(CheckIPOSupported)
  check_ipo_supported(RESULT CMAKE_INTERPROCEDURAL_OPTIMIZATION)
endif()
