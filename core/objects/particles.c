// An emitter's particles are its object's items, in its own space. See docs/particles.md.
#include "core/base/hash.h"
#include "core/objects/texture.h"
#include "core/objects/types.h"
#include "core/objects/varying.h"
#include "core/sim/world/directory.h"

#define LARGEST 1e9           // Of any value, so that sums of them stay finite.
#define SHORTEST_INTERVAL 0.1 // In ms, between bursts.
#define TIME_SLACK 1e-6       // In ms: a time that is exactly due is not missed by rounding.

// Each trait draws the random number of its own index, so new ones go at the end.
#define TRAITS(X)                                                    \
    X(FREQUENCY, "frequency", KIND_VARYING, 0, 0, LARGEST)           \
    X(QUANTITY, "quantity", KIND_VARYING, 1, 0, LARGEST)             \
    X(LIFESPAN, "lifespan", KIND_VARYING, 1000, 0, LARGEST)          \
    X(SPEED, "speed", KIND_VARYING, 0, -LARGEST, LARGEST)            \
    X(SPEED_X, "speedX", KIND_VARYING, 0, -LARGEST, LARGEST)         \
    X(SPEED_Y, "speedY", KIND_VARYING, 0, -LARGEST, LARGEST)         \
    X(ANGLE, "emitAngle", KIND_VARYING, NO_VALUE, -LARGEST, LARGEST) \
    X(GRAVITY_X, "gravityX", KIND_VARYING, 0, -LARGEST, LARGEST)     \
    X(GRAVITY_Y, "gravityY", KIND_VARYING, 0, -LARGEST, LARGEST)     \
    X(SCALE, "particleScale", KIND_VARYING, 1, -LARGEST, LARGEST)    \
    X(ALPHA, "particleAlpha", KIND_VARYING, 1, 0, 1)                 \
    X(TINT, "particleTint", KIND_VARYING_COLOR, COLOR_WHITE, 0, 0)   \
    X(ROTATE, "particleRotate", KIND_VARYING, 0, -LARGEST, LARGEST)

typedef enum Trait {
#define X(trait, ...) TRAIT_##trait,
    TRAITS(X)
#undef X
        TRAIT_COUNT
} Trait;

enum { RANDOM_ZONE_X = 100, RANDOM_ZONE_Y };

typedef struct Emitter {
    Textured textured;
    Varying traits[TRAIT_COUNT];
    Rect zone;
    double wait;    // In ms, until the next burst.
    uint32_t draws; // How many seeds it has drawn.
    bool emitting;
    Atom follow;
    Point followed; // Where `follow` was last seen, in the world; NO_VALUE until it is.
} Emitter;

typedef struct Particle {
    double x, y, velocity_x, velocity_y;
    double age;  // In ticks.
    double life; // In ms.
    uint32_t seed;
} Particle;

// An emitter's values, looked up once for all its particles.
typedef struct Recipe {
    Spread traits[TRAIT_COUNT];
    double tick_rate;
    bool steers; // The velocity of launch changes over a particle's life.
} Recipe;

static void recipe_of(Self self, Recipe *recipe) {
    const Emitter *emitter = self_own(self);
    recipe->tick_rate = self.scene->world->document->tick_rate;
    recipe->steers = false;
    for (Trait trait = 0; trait < TRAIT_COUNT; trait++) {
        recipe->traits[trait] = varying_spread(&emitter->traits[trait], self.scene->world);
        recipe->steers |= trait >= TRAIT_SPEED && trait <= TRAIT_ANGLE &&
                          recipe->traits[trait].mode == SPREAD_OVER_LIFE;
    }
    if (isnan(recipe->traits[TRAIT_ANGLE].from)) {
        recipe->traits[TRAIT_ANGLE] = (Spread){.from = 0, .to = 360, .mode = SPREAD_RANDOM};
    }
}

static double random_of(uint32_t seed, unsigned index) {
    return rng_unit(&(Rng){.seed = seed, .count = index});
}

static inline double trait_at(const Recipe *recipe, Trait trait, uint32_t seed, double progress) {
    const Spread *spread = &recipe->traits[trait];
    if (spread->mode == SPREAD_NONE) {
        return spread->from;
    }
    double share = spread_share(spread, random_of(seed, trait), progress);
    if (trait == TRAIT_TINT) {
        return color_mix(color_of_value(spread->from), color_of_value(spread->to), share);
    }
    return spread->from + (spread->to - spread->from) * share;
}

static double age_in_ms(const Recipe *recipe, double ticks) {
    return ticks * 1000 / recipe->tick_rate;
}

static Point launch_velocity(const Recipe *recipe, uint32_t seed, double progress) {
    Point velocity = {trait_at(recipe, TRAIT_SPEED_X, seed, progress),
                      trait_at(recipe, TRAIT_SPEED_Y, seed, progress)};
    double speed = trait_at(recipe, TRAIT_SPEED, seed, progress);
    if (speed != 0) {
        SineCosine way = maths_sincos(maths_radians(trait_at(recipe, TRAIT_ANGLE, seed, progress)));
        velocity.x += speed * way.cosine;
        velocity.y += speed * way.sine;
    }
    return velocity;
}

// Moves a particle on by one tick. False once its life is over.
static bool advance(const Recipe *recipe, Particle *particle, double dt) {
    double age = age_in_ms(recipe, ++particle->age), progress = age / particle->life;
    if (!(age + TIME_SLACK < particle->life)) {
        return false;
    }
    if (recipe->steers) {
        double before = age_in_ms(recipe, particle->age - 1) / particle->life;
        Point was = launch_velocity(recipe, particle->seed, before);
        Point is = launch_velocity(recipe, particle->seed, progress);
        particle->velocity_x += is.x - was.x;
        particle->velocity_y += is.y - was.y;
    }
    particle->velocity_x += trait_at(recipe, TRAIT_GRAVITY_X, particle->seed, progress) * dt;
    particle->velocity_y += trait_at(recipe, TRAIT_GRAVITY_Y, particle->seed, progress) * dt;
    particle->x += particle->velocity_x * dt;
    particle->y += particle->velocity_y * dt;
    return true;
}

// Ids are unique, so no two emitters draw the same seeds, and adding one changes no other.
static uint32_t next_seed(Self self) {
    uint64_t id = atoms_hash(&self.scene->world->atoms, self.object->id);
    Rng rng = {hash_mix(self.scene->world->seed, id), ((Emitter *)self_own(self))->draws++};
    return (uint32_t)(rng_next(&rng) >> 32);
}

// The particles in the whole world. They are counted anew only when objects have come or gone.
static int64_t *population(World *world) {
    if (world->particles_revision != world->revision + 1) {
        world->particles_revision = world->revision + 1;
        world->particles = 0;
        for (uint32_t i = 0; i < world->document->scenes.count; i++) {
            ARRAY_EACH(index, &world->scenes[i].steppers) {
                const Object *object = &world->scenes[i].objects.items[*index];
                world->particles += object->type == &PARTICLES_TYPE ? object->items.count : 0;
            }
        }
    }
    return &world->particles;
}

static Atom followed_id(Self self) {
    return ((const Emitter *)self_own(self))->follow;
}

static void watch_followed(Self self) {
    Emitter *emitter = self_own(self);
    Self followed = world_find_id(self.scene->world, emitter->follow);
    if (followed.object) {
        Point at = object_world_position(followed);
        store_finite(&emitter->followed.x, at.x);
        store_finite(&emitter->followed.y, at.y);
    }
}

static bool set_follow(Self self, double value, Error *err) {
    (void)err;
    Emitter *emitter = self_own(self);
    emitter->follow = (Atom)value;
    emitter->followed = (Point){NO_VALUE, NO_VALUE};
    watch_followed(self);
    return true;
}

// Where new particles start, in the emitter's own space.
static Rect zone_of(Self self) {
    const Emitter *emitter = self_own(self);
    Rect zone = emitter->zone;
    if (isnan(emitter->followed.x)) {
        return zone;
    }
    Affine to_world = object_world_transform(self), to_own;
    Point at =
        affine_invert(&to_world, &to_own) ? affine_apply(&to_own, emitter->followed) : (Point){0};
    store_finite(&zone.x, zone.x + at.x);
    store_finite(&zone.y, zone.y + at.y);
    return zone;
}

static bool emit_burst(Self self, const Recipe *recipe, double quantity, Error *err) {
    const Rect zone = zone_of(self);
    int64_t *alive = population(self.scene->world);
    double wanted = floor(quantity + 0.5);
    double room = maths_max((double)(world_limits(self.scene->world)->particles - *alive), 0);
    size_t count = (size_t)maths_clamp(wanted, 0, room);
    Particle *fresh = count ? array_extend(&self.object->items, sizeof *fresh, count) : NULL;
    if (count && !fresh) {
        return error_no_memory(err);
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t seed = next_seed(self);
        Point velocity = launch_velocity(recipe, seed, 0);
        fresh[i] = (Particle){.x = zone.x + zone.width * random_of(seed, RANDOM_ZONE_X),
                              .y = zone.y + zone.height * random_of(seed, RANDOM_ZONE_Y),
                              .velocity_x = velocity.x,
                              .velocity_y = velocity.y,
                              .life = trait_at(recipe, TRAIT_LIFESPAN, seed, 0),
                              .seed = seed};
    }
    *alive += (int64_t)count;
    return true;
}

static bool emit_due(Self self, const Recipe *recipe, Error *err) {
    enum { BURSTS_PER_POLL = 64 };
    Emitter *emitter = self_own(self);
    emitter->wait -= age_in_ms(recipe, 1);
    for (unsigned bursts = 1; emitter->wait < TIME_SLACK; bursts++) {
        uint32_t seed = next_seed(self);
        double interval = trait_at(recipe, TRAIT_FREQUENCY, seed, 0);
        if (!emit_burst(self, recipe, trait_at(recipe, TRAIT_QUANTITY, seed, 0), err) ||
            (bursts % BURSTS_PER_POLL == 0 && !halt_check(self.scene->world->halt, err))) {
            return false;
        }
        if (!(interval > 0)) {
            emitter->wait = 0;
            break;
        }
        emitter->wait += maths_max(interval, SHORTEST_INTERVAL);
    }
    return true;
}

static bool particles_step(Self self, Error *err) {
    Emitter *emitter = self_own(self);
    Array *items = &self.object->items;
    Particle *particles = items->items;
    int64_t *alive = population(self.scene->world);
    Recipe recipe;
    recipe_of(self, &recipe);
    double dt = 1 / recipe.tick_rate;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < items->count; i++) {
        particles[kept] = particles[i];
        kept += advance(&recipe, &particles[kept], dt);
    }
    *alive -= items->count - kept;
    items->count = kept;
    watch_followed(self);
    if (!emitter->emitting) {
        emitter->wait = 0;
        return true;
    }
    return emit_due(self, &recipe, err);
}

static bool particles_explode(Self self, double count, Error *err) {
    Recipe recipe;
    recipe_of(self, &recipe);
    watch_followed(self);
    double quantity = isnan(count) ? trait_at(&recipe, TRAIT_QUANTITY, next_seed(self), 0) : count;
    return emit_burst(self, &recipe, quantity, err);
}

static bool particles_draw(Self self, Canvas *canvas, const Paint *paint, Error *err) {
    (void)err;
    Frame frame;
    if (!self.object->items.count || !textured_frame(self, canvas, paint, &frame)) {
        return true;
    }
    Recipe recipe;
    recipe_of(self, &recipe);
    const Particle *particles = self.object->items.items;
    for (uint32_t i = 0; i < self.object->items.count; i++) {
        const Particle *particle = &particles[i];
        uint32_t seed = particle->seed;
        double progress = maths_clamp(age_in_ms(&recipe, particle->age) / particle->life, 0, 1);
        double scale = trait_at(&recipe, TRAIT_SCALE, seed, progress);
        double rotation = maths_radians(trait_at(&recipe, TRAIT_ROTATE, seed, progress));
        Affine place = affine_place(particle->x, particle->y, rotation, scale, scale);
        affine_shift(&place, -frame.size.width / 2, -frame.size.height / 2);
        Paint own = frame_paint(&frame, paint);
        own.transform = affine_multiply(&paint->transform, &place);
        if (paint->nearest) {
            snap_to_grain(&own.transform, draw_list_layout(canvas->list)->grain);
        }
        own.alpha *= maths_clamp(trait_at(&recipe, TRAIT_ALPHA, seed, progress), 0, 1);
        own.tint =
            color_multiply(own.tint, color_of_value(trait_at(&recipe, TRAIT_TINT, seed, progress)));
        draw_quad(canvas->list, &own, &frame.quad);
    }
    return true;
}

#define X(trait, ...)                                                                         \
    static bool set_##trait(Self self, double value, Error *err) {                            \
        (void)err;                                                                            \
        varying_store(&((Emitter *)self_own(self))->traits[TRAIT_##trait], self.scene->world, \
                      value);                                                                 \
        return true;                                                                          \
    }
TRAITS(X)
#undef X

#define TRAIT_ROWS(trait, name, kind, initial_, min_, max_)                          \
    {FIELD(Emitter, traits[TRAIT_##trait].plain, name, kind), .initial = (initial_), \
     .min = (min_), .max = (max_), .set = set_##trait},                              \
        {FIELD(Emitter, traits[TRAIT_##trait].spread, name "Spread", KIND_ATOM),     \
         .flags = PROPERTY_INTERNAL},
#define ZONE(member) FIELD(Emitter, zone.member, "emitZone." #member, KIND_NUMBER), .max = LARGEST
#define FOLLOWED(member, name)                                               \
    FIELD(Emitter, followed.member, name, KIND_NUMBER), .initial = NO_VALUE, \
                                                        .flags = PROPERTY_INTERNAL

static const Property EMITTER_PROPERTIES[] = {
    TEXTURED_PROPERTIES,
    {FIELD(Emitter, emitting, "emitting", KIND_BOOL), .initial = true},
    {ZONE(x), .min = -LARGEST},
    {ZONE(y), .min = -LARGEST},
    {ZONE(width)},
    {ZONE(height)},
    {FIELD(Emitter, wait, "wait", KIND_NUMBER), .max = 2 * LARGEST, .flags = PROPERTY_INTERNAL},
    {FIELD(Emitter, draws, "draws", KIND_UINT32), .flags = PROPERTY_INTERNAL},
    TRAITS(TRAIT_ROWS) // Each of its rows ends with a comma.
    {FIELD(Emitter, follow, "follow", KIND_ID), .set = set_follow},
    {FOLLOWED(x, "followedX")},
    {FOLLOWED(y, "followedY")},
    {0},
};

static const Property PARTICLE_PROPERTIES[] = {
    {FIELD(Particle, x, "x", KIND_NUMBER)},
    {FIELD(Particle, y, "y", KIND_NUMBER)},
    {FIELD(Particle, velocity_x, "velocityX", KIND_NUMBER)},
    {FIELD(Particle, velocity_y, "velocityY", KIND_NUMBER)},
    {FIELD(Particle, age, "age", KIND_NUMBER)},
    {FIELD(Particle, life, "life", KIND_NUMBER)},
    {FIELD(Particle, seed, "seed", KIND_UINT32)},
    {0},
};

const ObjectType PARTICLES_TYPE = {
    .name = "particles",
    .own = {sizeof(Emitter), EMITTER_PROPERTIES},
    .item = {sizeof(Particle), PARTICLE_PROPERTIES},
    .origin = 0.5,
    .step = particles_step,
    .draw = particles_draw,
    .followed = followed_id,
    .explode = particles_explode,
};
