// What is amiss in a picture that could still be drawn.
#pragma once

#include "core/draw/draw_list.h"

typedef struct Warning {
    char text[208]; // ASCII, so fit for a header; "" if all is well.
} Warning;

Warning warning_of(const DrawList *list);
void warning_add(Warning *warning, const char *text); // That of another picture.
