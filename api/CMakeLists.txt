# flipbook_document reads and simulates documents, and links no renderer (tests/headless checks).
# flipbook_api adds the parameters of the outputs, and makes their pictures.
set(outputs "^(params/|run/(encoder|producer))")
flipbook_module(document EXCEPT ${outputs} USES flipbook_objects flipbook_decode ${CMAKE_DL_LIBS}
                PACKAGES libcjson expat nettle zlib libzstd libpcre2-8)
flipbook_embed(flipbook_document DOCUMENT_SCHEMA schema/definitions.json)
flipbook_embed(flipbook_document SCHEMA_MEANINGS schema/meanings.json)
flipbook_embed(flipbook_document LUA_GLOBALS schema/globals.lua)
flipbook_module(api ONLY ${outputs} USES flipbook_document flipbook_render)
