flipbook_module(draw USES flipbook_base)
