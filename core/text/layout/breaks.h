// Where a line may end, by Unicode's rules.
#pragma once

#include "core/text/layout/paragraph.h"

// Sets `begins_word` in a paragraph whose clusters are known. False when memory runs out.
bool breaks_find(Paragraph *paragraph);
