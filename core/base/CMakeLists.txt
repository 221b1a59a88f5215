flipbook_module(base USES m PACKAGES libxxhash)
