flipbook_module(codec USES flipbook_draw gif
                PACKAGES libpng libisal libjpeg libwebp libwebpdemux)
