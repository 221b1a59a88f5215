// What is amiss in a picture that could still be drawn.
#pragma once

#include "core/draw/draw_list.h"
#include "core/draw/missing.h"

// Zero means that all is well.
typedef struct Warning {
    Missing glyphs;
} Warning;

Warning warning_of(const DrawList *list);
void warning_merge(Warning *warning, const Warning *other);

typedef struct WarningText {
    char text[208]; // ASCII, so fit for a header; "" if all is well.
} WarningText;
WarningText warning_text(const Warning *warning);
