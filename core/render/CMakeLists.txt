flipbook_module(render USES flipbook_raster flipbook_codec Threads::Threads)
