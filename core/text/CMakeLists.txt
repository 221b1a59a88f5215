flipbook_module(text USES flipbook_draw Threads::Threads unibreak PACKAGES freetype2 harfbuzz fribidi)

# DejaVu Sans, whose licence is in docs/text.md. Another file here would change what texts look like.
find_file(FLIPBOOK_SANS DejaVuSans.ttf REQUIRED NO_CMAKE_FIND_ROOT_PATH PATHS /usr/share/fonts
          PATH_SUFFIXES truetype/dejavu dejavu-sans-fonts dejavu TTF)
cmake_path(REPLACE_FILENAME FLIPBOOK_SANS DejaVuSans-Bold.ttf OUTPUT_VARIABLE bold)
flipbook_embed(flipbook_text BUILT_IN_FONTS ${FLIPBOOK_SANS} ${bold})
