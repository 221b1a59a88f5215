#include "core/sim/tween/rates_binds.h"

#include "core/base/maths.h"
#include "core/sim/world/players.h"

// Gives an object `count` new rows in place of its old ones, and returns the first in `*at`.
static bool make_room(Array *rows, size_t size, uint32_t object, uint32_t count, uint32_t *at) {
    *at = rows_lower_bound(rows, size, object);
    uint32_t old = rows_lower_bound(rows, size, object + 1) - *at;
    return old == count || array_splice(rows, size, *at, old, count);
}

static bool replace_rates(Self self, const Changes *changes) {
    uint32_t object = self_handle(self).object, count = 0, at;
    ARRAY_EACH(spec, &changes->rates) {
        count += selector_applies(&spec->selector, self);
    }
    bool ok = make_room(&self.scene->rates.any, sizeof(Rate), object, count, &at);
    ARRAY_EACH(spec, &changes->rates) {
        if (ok && selector_applies(&spec->selector, self)) {
            self.scene->rates.items[at++] =
                (Rate){object, spec->selector.property, .per_second = spec->per_second};
        }
    }
    return ok;
}

static bool replace_binds(Self self, const Changes *changes) {
    uint32_t object = self_handle(self).object, count = 0, at;
    ARRAY_EACH(spec, &changes->binds) {
        count += !spec->code && selector_applies(&spec->selector, self);
    }
    bool ok = make_room(&self.scene->binds.any, sizeof(Bind), object, count, &at);
    ARRAY_EACH(spec, &changes->binds) {
        if (ok && !spec->code && selector_applies(&spec->selector, self)) {
            self.scene->binds.items[at++] = (Bind){object,    spec->player, spec->selector.property,
                                                   spec->low, spec->high,   spec->vertical};
        }
    }
    return ok;
}

static bool replace_expressions(Self self, const Changes *changes) {
    uint32_t object = self_handle(self).object, count = 0, at;
    ARRAY_EACH(spec, &changes->binds) {
        count += spec->code && selector_applies(&spec->selector, self);
    }
    bool ok = make_room(&self.scene->expressions.any, sizeof(BoundRow), object, count, &at);
    ARRAY_EACH(spec, &changes->binds) {
        if (ok && spec->code && selector_applies(&spec->selector, self)) {
            self.scene->expressions.items[at++] =
                (BoundRow){object, spec->code, spec->selector.property};
        }
    }
    return ok;
}

bool rates_binds_replace(Self self, const Changes *changes, Error *err) {
    return ((!changes->replaces_rates || replace_rates(self, changes)) &&
            (!changes->replaces_binds ||
             (replace_binds(self, changes) && replace_expressions(self, changes)))) ||
           error_no_memory(err);
}

bool binds_step(World *world, Scene *scene, Error *err) {
    ARRAY_EACH(bind, &scene->binds) {
        const Player *player = player_find(world, bind->player);
        if (!player || isnan(player->x)) {
            continue;
        }
        double value =
            bind->low + (bind->high - bind->low) * (bind->vertical ? player->y : player->x) /
                            (bind->vertical ? world->document->height : world->document->width);
        // The pointer may be outside the view.
        value =
            maths_clamp(value, maths_min(bind->low, bind->high), maths_max(bind->low, bind->high));
        if (!property_set_number(bind->property, scene_self(scene, bind->object), value, err)) {
            return false;
        }
    }
    return true;
}

bool rates_step(World *world, Scene *scene, Error *err) {
    double dt = 1 / world->document->tick_rate;
    ARRAY_EACH(rate, &scene->rates) {
        double *slot = property_slot(rate->property, &scene->objects.items[rate->object]);
        if (slot && isfinite(*slot + rate->per_second * dt)) {
            *slot += rate->per_second * dt;
            continue;
        }
        Self self = scene_self(scene, rate->object);
        double value = property_get(rate->property, self) + rate->carry + rate->per_second * dt;
        if (!property_set_number(rate->property, self, value, err)) {
            return false;
        }
        if (rate->property->kind != &KIND_NUMBER) {
            double rest = value - property_get(rate->property, self);
            rate->carry = fabs(rest) <= 0.5 ? rest : 0; // More than that was clamped away.
        }
    }
    return true;
}

bool rates_binds_are_steady(const Scene *scene) {
    ARRAY_EACH(bind, &scene->binds) {
        if (bind->property->phase != PHASE_PLAIN) {
            return false;
        }
    }
    return scene->rates.count == 0;
}
