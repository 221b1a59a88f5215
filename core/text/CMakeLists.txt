flipbook_module(text USES flipbook_draw Threads::Threads PACKAGES freetype2 harfbuzz fribidi)
