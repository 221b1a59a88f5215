// The one way out for JSON: straight into a buffer.
#pragma once

#include "core/base/value.h"

// The fewest digits that read back exactly; `null` if it is not finite.
void json_write_number(Buffer *out, double number);
// Quoted and escaped. Malformed UTF-8 becomes U+FFFD.
void json_write_string(Buffer *out, const char *text);
void json_write_value(Buffer *out, const Value *value);
// Writes `"key":`, after a comma unless it is the first in its object.
void json_write_key(Buffer *out, const char *key);
// Writes a comma unless this is the first item of its list.
void json_write_comma(Buffer *out);
