flipbook_module(objects USES flipbook_sim flipbook_text PACKAGES gmp)
