flipbook_module(physics USES flipbook_base)
