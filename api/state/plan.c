#include "api/state/plan.h"

#include "api/json/write.h"
#include "core/sim/world/object.h"

bool plan_field_means(const ObjectType *type, const char *field, const Property *row) {
    const Property *named = type_find_property(type, field);
    if (!row->kind->show || (row->flags & PROPERTY_INTERNAL) || row->parts[0]) {
        return false;
    }
    if (named && named->parts[0]) {
        return strcmp(row->name, named->parts[0]) == 0 || strcmp(row->name, named->parts[1]) == 0;
    }
    return named == row || (row->kind == &KIND_DATA && property_is_within(field, row->name)) ||
           (!named && property_is_within(row->name, field) &&
            (row->part == PART_EFFECTS || !(row->flags & PROPERTY_UNLISTED)));
}

typedef struct PlanDesc {
    const ObjectType *type;
    const char *variant;
    const StateFilter *filter;
    const Allowed *allowed;
} PlanDesc;

static bool is_listed(const ObjectType *type, const StateFilter *filter, const Property *row) {
    for (size_t i = 0; i < filter->field_count; i++) {
        if (plan_field_means(type, filter->fields[i], row)) {
            return true;
        }
    }
    return false;
}

static bool is_wanted(const PlanDesc *desc, const Property *row) {
    const StateFilter *filter = desc->filter;
    if (row->variant && desc->variant && strcmp(row->variant, desc->variant) != 0) {
        return false;
    }
    const StateFilter *only = &desc->allowed->only;
    if (only->fields ? !is_listed(desc->type, only, row)
                     : desc->allowed->hides_data && row->kind == &KIND_DATA) {
        return false;
    }
    if (filter->field_count) {
        return is_listed(desc->type, filter, row);
    }
    return only->fields ||
           (row->kind->show && !(row->flags & (PROPERTY_INTERNAL | PROPERTY_UNLISTED)));
}

static bool is_partial(const PlanDesc *desc, const StateFilter *filter, const Property *row) {
    bool is_partial = row && row->kind == &KIND_DATA && filter->field_count;
    for (size_t i = 0; is_partial && i < filter->field_count; i++) {
        const char *field = filter->fields[i];
        is_partial =
            property_is_within(field, row->name) || !plan_field_means(desc->type, field, row);
    }
    return is_partial;
}

// The length of "body.blocked." in "body.blocked.up".
static size_t nest_length(const char *name) {
    const char *dot = strrchr(name, '.');
    return dot ? (size_t)(dot - name) + 1 : 0;
}

static bool nests_before(const char *a, const char *b) {
    size_t length_a = nest_length(a), length_b = nest_length(b);
    int order = strncmp(a, b, length_a < length_b ? length_a : length_b);
    return order ? order < 0 : length_a < length_b;
}

// Has the step close the objects that only `from` is in, and open those that only `to` is in.
static bool plan_transition(const char *from, const char *to, Buffer *text, Arena *arena,
                            PlanStep *step) {
    size_t shared = 0;
    for (size_t i = 0; from[i] && from[i] == to[i]; i++) {
        shared = from[i] == '.' ? i + 1 : shared;
    }
    for (const char *dot = from + shared; (dot = strchr(dot, '.')); dot++) {
        step->closed++;
    }
    char keys[128] = "", *rest = keys;
    memcpy(keys, to + shared, strnlen(to + shared, sizeof keys - 1));
    buffer_clear(text);
    while (rest && *rest) {
        const char *key = strsep(&rest, ".");
        step->opening_size = (uint16_t)text->size;
        (rest ? json_member_object : json_write_key)(text, key);
    }
    step->opening = arena_string(arena, buffer_string(text), text->size);
    step->key = step->opening ? step->opening + step->opening_size : NULL;
    step->key_size = (uint16_t)(text->size - step->opening_size);
    return step->opening && !text->failed;
}

static bool is_plain(const Property *row) {
    return row &&
           (row->kind == &KIND_NUMBER || row->kind == &KIND_WHOLE || row->kind == &KIND_BOOL ||
            row->kind == &KIND_COLOR || row->kind == &KIND_OPTIONAL_COLOR);
}

static bool add_table(const PlanDesc *desc, const Property *rows, Arena *arena, Plan *plan) {
    PlanStep *steps = plan->items + plan->count;
    size_t count = 0;
    // Sorted as they come, so that the rows of one nested object are together.
    for (const Property *row = rows; row->name; row++) {
        if (is_wanted(desc, row)) {
            size_t at = count++;
            for (; at > 0 && nests_before(row->name, steps[at - 1].property->name); at--) {
                steps[at] = steps[at - 1];
            }
            steps[at].property = row;
        }
    }
    Buffer text = {0};
    bool ok = true;
    for (size_t i = 0; ok && count && i <= count; i++) {
        const Property *row = steps[i].property;
        steps[i] = (PlanStep){.property = row,
                              .table_steps = (uint16_t)(i ? 0 : count + 1),
                              .is_partial = is_partial(desc, desc->filter, row),
                              .is_narrowed = is_partial(desc, &desc->allowed->only, row),
                              .is_plain = is_plain(row)};
        ok = plan_transition(i ? steps[i - 1].property->name : "", row ? row->name : "", &text,
                             arena, &steps[i]);
        plan->count++;
    }
    buffer_free(&text);
    return ok;
}

bool plan_make(const ObjectType *type, const char *variant, const StateFilter *filter,
               const Allowed *allowed, Arena *arena, Plan *out) {
    PlanDesc desc = {type, variant, filter, allowed};
    const Property *tables[TYPE_TABLES_MAX];
    size_t table_count = type_tables(type, tables), most = table_count;
    for (size_t i = 0; i < table_count; i++) {
        for (const Property *row = tables[i]; row->name; row++) {
            most += is_wanted(&desc, row);
        }
    }
    Plan plan = {.items = ARENA_NEW(arena, PlanStep, most)};
    bool ok = plan.items;
    for (size_t i = 0; ok && i < table_count; i++) {
        ok = add_table(&desc, tables[i], arena, &plan);
    }
    *out = ok ? plan : (Plan){0};
    return ok;
}
