flipbook_module(codec USES flipbook_draw gif
                PACKAGES libpng libisal zlib libjpeg libwebp libwebpdemux libavif lcms2)
