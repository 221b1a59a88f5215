flipbook_module(raster USES flipbook_draw)
