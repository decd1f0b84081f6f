# The tests here compile shim.c themselves, for whichever build they are given. This tells clang-tidy
# how.
add_library(fault_shim MODULE EXCLUDE_FROM_ALL shim.c)
