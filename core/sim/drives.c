#include "core/sim/drives.h"

#include "core/sim/input.h"

static const Property RATE_FIELDS[] = {
    {FIELD(Rate, object, "object", KIND_OBJECT)},
    {FIELD(Rate, property, "property", KIND_PROPERTY), .flags = PROPERTY_REQUIRED},
    {FIELD(Rate, per_second, "perSecond", KIND_NUMBER)},
    {0},
};

static const Property BIND_FIELDS[] = {
    {FIELD(Bind, object, "object", KIND_OBJECT)},
    {FIELD(Bind, property, "property", KIND_PROPERTY), .flags = PROPERTY_REQUIRED},
    {FIELD(Bind, player, "player", KIND_ATOM)},
    {FIELD(Bind, low, "low", KIND_NUMBER)},
    {FIELD(Bind, high, "high", KIND_NUMBER)},
    {FIELD(Bind, vertical, "vertical", KIND_BOOL)},
    {0},
};

const Schema RATE_SCHEMA = {sizeof(Rate), RATE_FIELDS};
const Schema BIND_SCHEMA = {sizeof(Bind), BIND_FIELDS};

// Removes an object's rows, and returns where they were.
static uint32_t remove_rows(Array *rows, size_t size, uint32_t object) {
    uint32_t first = rows_lower_bound(rows, size, object);
    array_splice(rows, size, first, rows_lower_bound(rows, size, object + 1) - first, 0);
    return first;
}

static bool insert_row(Array *rows, size_t size, uint32_t *at, const void *row, Error *err) {
    if (!array_splice(rows, size, *at, 0, 1)) {
        return error_no_memory(err);
    }
    memcpy((char *)rows->items + (*at)++ * size, row, size);
    return true;
}

bool drives_replace(Self self, const Changes *changes, Error *err) {
    uint32_t object = self_handle(self).object;
    Array *rates = &self.scene->rates.any, *binds = &self.scene->binds.any;
    bool ok = true;
    if (changes->replaces_rates) {
        uint32_t at = remove_rows(rates, sizeof(Rate), object);
        ARRAY_EACH (spec, &changes->rates) {
            Rate rate = {object, spec->selector.property, spec->per_second};
            ok = ok && (!selector_applies(&spec->selector, self) ||
                        insert_row(rates, sizeof rate, &at, &rate, err));
        }
    }
    if (changes->replaces_binds) {
        uint32_t at = remove_rows(binds, sizeof(Bind), object);
        ARRAY_EACH (spec, &changes->binds) {
            Bind bind = {object,    spec->player, spec->selector.property,
                         spec->low, spec->high,   spec->vertical};
            ok = ok && (!selector_applies(&spec->selector, self) ||
                        insert_row(binds, sizeof bind, &at, &bind, err));
        }
    }
    return ok;
}

bool binds_step(World *world, Scene *scene, Error *err) {
    ARRAY_EACH (bind, &scene->binds) {
        const Player *player = input_player(world, bind->player);
        if (!player || isnan(player->x)) {
            continue;
        }
        double value =
            bind->low + (bind->high - bind->low) * (bind->vertical ? player->y : player->x) /
                            (bind->vertical ? world->document->height : world->document->width);
        if (!property_set_number(bind->property, scene_self(scene, bind->object), value, err)) {
            return false;
        }
    }
    return true;
}

bool rates_step(World *world, Scene *scene, Error *err) {
    double dt = 1 / world->document->tick_rate;
    ARRAY_EACH (rate, &scene->rates) {
        double *slot = property_slot(rate->property, &scene->objects.items[rate->object]);
        if (slot && isfinite(*slot + rate->per_second * dt)) {
            *slot += rate->per_second * dt;
            continue;
        }
        Self self = scene_self(scene, rate->object);
        double value = property_get(rate->property, self) + rate->per_second * dt;
        if (!property_set_number(rate->property, self, value, err)) {
            return false;
        }
    }
    return true;
}

bool drives_are_steady(const Scene *scene) {
    ARRAY_EACH (bind, &scene->binds) {
        if (bind->property->phase != PHASE_PLAIN) {
            return false;
        }
    }
    return scene->rates.count == 0;
}
