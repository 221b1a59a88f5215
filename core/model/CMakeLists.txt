flipbook_module(model USES flipbook_draw flipbook_sim)
