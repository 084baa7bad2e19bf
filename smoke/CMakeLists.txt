xteam_add_lit_suite()
add_subdirectory(fuzz)
