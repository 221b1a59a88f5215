// The rows that scripts need: all that lasts from one of their calls to the next, besides `data`.
#include "core/sim/world/rows.h"

static const Property BOUND_FIELDS[] = {
    {FIELD(BoundRow, object, "object", KIND_OBJECT)},
    {FIELD(BoundRow, code, "code", KIND_ATOM)},
    {FIELD(BoundRow, property, "property", KIND_PROPERTY)},
    {0},
};

static const Property DELAY_FIELDS[] = {
    {FIELD(Delay, number, "number", KIND_INT64), .max = TICK_NEVER},
    {FIELD(Delay, due, "due", KIND_INT64)},
    {FIELD(Delay, name, "name", KIND_ATOM)},
    {FIELD(Delay, arguments, "arguments", KIND_DATA)},
    {FIELD(Delay, objects, "objects", KIND_UINT32)},
    {0},
};

static const Property DELAY_OBJECT_FIELDS[] = {
    {FIELD(DelayObject, object, "object", KIND_OBJECT)},
    {FIELD(DelayObject, place, "place", KIND_UINT32)},
    {FIELD(DelayObject, delay, "delay", KIND_INT64), .max = TICK_NEVER},
    {0},
};

static const Property DICE_FIELDS[] = {{FIELD(DiceBits, bits, "bits", KIND_UINT32)}, {0}};

const Schema BOUND_SCHEMA = {sizeof(BoundRow), BOUND_FIELDS};
const Schema DELAY_SCHEMA = {sizeof(Delay), DELAY_FIELDS};
const Schema DELAY_OBJECT_SCHEMA = {sizeof(DelayObject), DELAY_OBJECT_FIELDS};
const Schema DICE_SCHEMA = {sizeof(DiceBits), DICE_FIELDS};
