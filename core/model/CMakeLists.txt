flipbook_module(model USES flipbook_draw)
