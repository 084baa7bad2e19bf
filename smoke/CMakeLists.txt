xteam_add_lit_suite()
