flipbook_module(api USES flipbook_objects flipbook_render ${CMAKE_DL_LIBS}
                PACKAGES libcjson expat nettle zlib libzstd libpcre2-8)
flipbook_embed(flipbook_api DOCUMENT_SCHEMA schema/definitions.json)
