// Reads a rule.
#include "api/document/selection.h"

#include "api/document/targets.h"
#include "core/base/text/suggest.h"
#include "core/model/data.h"

typedef ARRAY(Condition) Conditions;
typedef ARRAY(Selector) Selectors;

static bool read_event_type(Reader *reader, const Value *name, const Path *path, EventType *out) {
    if (!value_is(name, VALUE_STRING)) {
        return reading_expected(&reader->reading, path, "the event that the rule is \"on\"", name);
    }
    Suggestion suggestion = {.wrong = name->string};
    for (*out = 0; *out < EVENT_TYPE_COUNT; ++*out) {
        if (*out != EVENT_LOG && strcmp(EVENT_INFO[*out].name, name->string) == 0) {
            return true;
        }
    }
    for (EventType type = 0; type < EVENT_TYPE_COUNT; type++) {
        if (type != EVENT_LOG) {
            suggestion_offer(&suggestion, EVENT_INFO[type].name);
        }
    }
    return reading_unknown(&reader->reading, ERROR_VALUE, path, "event", name->string,
                           suggestion.best);
}

enum { FILTERS_MAX = 12 };

// Returns the place after the last.
static const char **list_filters(EventType on, const char **next) {
    const EventInfo *info = &EVENT_INFO[on];
    const struct {
        bool is_there;
        const char *key;
    } FILTERS[FILTERS_MAX] = {
        {info->has_a, "a"},
        {info->has_b, "b"},
        {info->name_key != NULL, info->name_key},
        {info->has_player, "player"},
        {info->has_point, "x"},
        {info->has_point, "y"},
        {info->has_cell, "column"},
        {info->has_cell, "row"},
        {info->has_data, "data"},
        {on == EVENT_TIMER, "after"},
        {on == EVENT_TIMER, "every"},
        {on >= EVENT_TIMER, "each"},
    };
    for (size_t i = 0; i < FILTERS_MAX; i++) {
        if (FILTERS[i].is_there) {
            *next++ = FILTERS[i].key;
        }
    }
    return next;
}

// `on` is NULL if it is not known: perhaps it is "on" that is misspelt.
static bool check_keys(Reader *reader, const Value *rule, const Path *path, const EventType *on) {
    const char *keys[6 + EVENT_TYPE_COUNT * FILTERS_MAX] = {"on", "if", "once", "commands", "run"};
    const char **next = keys + 5;
    for (EventType type = 0; type < EVENT_TYPE_COUNT; type++) {
        next = !on || type == *on ? list_filters(type, next) : next;
    }
    return reading_keys(&reader->reading, rule, path, keys);
}

static bool read_name_filter(Reader *reader, const Value *rule, const Path *path, Rule *out) {
    static const char *const SIDES[] = {"up", "down", "left", "right", NULL};
    const char *key = EVENT_INFO[out->on].name_key;
    const Value *name = key ? value_get(rule, key) : NULL;
    if (name && (out->on == EVENT_WORLD_BOUNDS || out->on == EVENT_COLLIDE)) {
        double side = 0;
        bool ok = member_choice(reader, rule, path, key, SIDES, &side);
        out->name = ATOM_UP + (Atom)side;
        return ok;
    }
    const Kind *kind = out->on == EVENT_SCENE_ENTER          ? &KIND_SCENE
                       : out->on == EVENT_ANIMATION_COMPLETE ? &KIND_ANIMATION
                                                             : &KIND_NAME;
    return !name || member_atom(reader, rule, path, key, kind, &out->name);
}

static bool read_filters(Reader *reader, const Value *rule, const Path *path, Rule *out) {
    out->has_each = out->on >= EVENT_TIMER && value_get(rule, "each");
    const char *a_key = out->has_each ? "each" : "a";
    const Value *a = value_get(rule, a_key), *b = value_get(rule, "b");
    Symbol known;
    out->x = out->y = out->after = out->every = NO_VALUE;
    bool ok = !a || target_read(reader, a, PATH_KEY(path, a_key), false, &out->a, &known);
    ok &= !b || target_read(reader, b, PATH_KEY(path, "b"), false, &out->b, &known);
    ok &= read_name_filter(reader, rule, path, out);
    ok &= member_atom(reader, rule, path, "player", &KIND_NAME, &out->player);
    ok &= member_atom(reader, rule, path, "data", &KIND_DATA, &out->data);
    ok &= member_read(reader, rule, path, "x", &KIND_NUMBER, &out->x);
    ok &= member_read(reader, rule, path, "y", &KIND_NUMBER, &out->y);
    ok &= member_whole(reader, rule, path, "column", -INT32_MAX, INT32_MAX, &out->x);
    ok &= member_whole(reader, rule, path, "row", -INT32_MAX, INT32_MAX, &out->y);
    ok &= member_number(reader, rule, path, "after", 0, TIME_MAX, &out->after);
    ok &= member_number(reader, rule, path, "every", 0, TIME_MAX, &out->every);
    if (ok && out->on == EVENT_TIMER && isnan(out->after) == isnan(out->every)) {
        return errors_add(reader->reading.errors, ERROR_KEY, path,
                          "a timer takes either \"after\" or \"every\"");
    }
    return ok;
}

static bool add_selector(Reader *reader, const Selector *selector, const void *user) {
    return ARRAY_PUSH((Selectors *)user, *selector) || errors_no_memory(reader->reading.errors);
}

// Such as "$a.data.score": a target, then a property.
static bool read_subject(Reader *reader, const char *key, const Path *path, Condition *out) {
    const char *name = strchr(key, '.');
    Value written = value_string(key);
    if (!name) {
        return reading_expected(&reader->reading, path,
                                "a target and a property, such as \"hero.x\"", &written);
    }
    written.count = (uint32_t)(name++ - key);
    if (!(written.string = arena_string(reader->arena, key, written.count))) {
        return errors_no_memory(reader->reading.errors);
    }
    if (property_is_within(name, "data")) {
        out->member = reader_atom(reader, name + strlen("data."));
        name = "data";
    }
    Subjects subjects = {0};
    Selectors selectors = {0};
    bool ok = target_read(reader, &written, path, true, &out->subject, &subjects.known) &&
              selection_read(reader, &subjects, name, path, USE_TEST, add_selector, &selectors);
    ok &= READER_KEEP(reader, &selectors, &out->selectors);
    ARRAY_FREE(&selectors);
    return ok;
}

// What the operand must be for the test ever to hold; NULL if it may be anything.
static const Kind *kind_of_operand(const Condition *condition) {
    const Kind *kind = condition->selectors.items[0].property->kind;
    if (condition->comparison > IS_NE || kind == &KIND_NUMBER || kind == &KIND_WHOLE) {
        return &KIND_NUMBER;
    }
    return kind->mixing == MIX_COLOR ? &KIND_COLOR : kind == &KIND_BOOL ? kind : NULL;
}

// The operand is kept as state would show it.
static bool read_operand(Reader *reader, Value operand, const Path *path, Condition *out) {
    const Kind *kind = operand.type == VALUE_NULL ? NULL : kind_of_operand(out);
    ColorText text;
    double number = 0;
    if (kind && !kind->read(&(Property){.kind = kind}, &operand, path, &reader->reading, &number)) {
        return false;
    }
    if (kind == &KIND_COLOR) {
        text = color_format((Color)number);
        operand = value_string(text.text);
    }
    return (out->operand = data_intern(reader->reading.atoms, &operand)) ||
           errors_no_memory(reader->reading.errors);
}

static bool read_tests(Reader *reader, const Member *entry, const Path *path, Conditions *out) {
    static const char *const COMPARISONS[] = {"eq", "ne", "lt", "lte", "gt", "gte", NULL};
    Condition condition = {0};
    if (!read_subject(reader, entry->key, path, &condition) || !condition.selectors.items ||
        !reading_keys(&reader->reading, &entry->value, path, COMPARISONS)) {
        return false;
    }
    bool ok = true;
    for (Comparison each = IS_EQ; each <= IS_GTE; each++) {
        const Value *operand = value_find(&entry->value, COMPARISONS[each]);
        // Null is something to be equal to; in an order it is the default, which is no test.
        operand = each > IS_NE && value_is(operand, VALUE_NULL) ? NULL : operand;
        condition.comparison = each;
        ok &= !operand ||
              (read_operand(reader, *operand, PATH_KEY(path, COMPARISONS[each]), &condition) &&
               (ARRAY_PUSH(out, condition) || errors_no_memory(reader->reading.errors)));
    }
    return ok;
}

static bool read_conditions(Reader *reader, const Value *map, const Path *path, Rule *out) {
    Conditions conditions = {0};
    bool ok = reading_map(&reader->reading, map, path);
    READER_EACH_ENTRY(entry, reader, map) {
        ok &= read_tests(reader, entry, PATH_KEY(path, entry->key), &conditions);
    }
    ok &= READER_KEEP(reader, &conditions, &out->conditions);
    ARRAY_FREE(&conditions);
    return ok;
}

bool rule_read(Reader *reader, const Value *rule, const Path *path, Rule *out) {
    if (rule->type != VALUE_MAP) {
        return reading_expected(&reader->reading, path,
                                "a rule, such as {\"on\": \"keydown\", \"commands\": []}", rule);
    }
    if (!read_event_type(reader, value_get(rule, "on"), PATH_KEY(path, "on"), &out->on)) {
        check_keys(reader, rule, path, NULL);
        return false;
    }
    bool ok = check_keys(reader, rule, path, &out->on);
    if (!read_filters(reader, rule, path, out)) {
        ok = false;
        out->a.count = out->b.count = 0; // So that $a and $b raise no more errors.
    }
    ok &= member_flag(reader, rule, path, "once", &out->once);

    const Value *conditions = value_get(rule, "if"), *run = value_get(rule, "run"),
                *commands = run ? value_get(rule, "commands")
                                : member_required(reader, rule, path, "commands");
    const Path *place = PATH_KEY(path, "commands");
    reader->rule = out;
    if (value_is(conditions, VALUE_STRING) || value_is(conditions, VALUE_LIST)) {
        ok &= chunk_read(reader, conditions, PATH_KEY(path, "if"), true, &out->test);
    } else {
        ok &= !conditions || read_conditions(reader, conditions, PATH_KEY(path, "if"), out);
    }
    ok &= !run || chunk_read(reader, run, PATH_KEY(path, "run"), false, &out->run);
    ok &= (commands || run) && READER_LIST(reader, commands, place, &out->commands);
    for (uint32_t i = 0; commands && i < out->commands.count && reader_may_go_on(reader); i++) {
        ok &= command_read(reader, &commands->items[i], PATH_INDEX(place, i), false,
                           &out->commands.items[i]);
    }
    reader->rule = NULL;
    return (out->pointer = reader_pointer(reader, path)) && ok;
}
