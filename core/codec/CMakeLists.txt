# Reading a document needs the decoders alone.
set(decoders "^(animated/|decode|color/|orientation|signature|png/metadata)")
flipbook_module(decode ONLY ${decoders} USES flipbook_draw gif
                PACKAGES libpng zlib libjpeg libwebp libwebpdemux libavif lcms2)
flipbook_module(codec EXCEPT ${decoders} USES flipbook_decode PACKAGES libisal)
