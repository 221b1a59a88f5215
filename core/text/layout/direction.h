// Which way each part of a paragraph runs, by Unicode's bidirectional algorithm.
#pragma once

#include "core/text/layout/paragraph.h"

// Sets the levels of a paragraph whose clusters are known. False when memory runs out.
bool direction_find(Paragraph *paragraph);
