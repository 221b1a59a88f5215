#include "core/objects/generated.h"

#include "core/base/memory.h"

enum { PROPERTIES_MAX = 64 };

// An object's own struct is its size, then 8 bytes for each of the texture's properties.
enum { SIZE_ROWS = 2 };

typedef struct GeneratedType {
    ObjectType type; // First, so that it can be cast to its GeneratedType.
    GeneratedFit *fit;
    Property rows[SIZE_ROWS + PROPERTIES_MAX + 1];
} GeneratedType;

static Size measure(Self self) {
    return *(const Size *)self_own(self);
}

static bool resize(Self self, Size size, Error *err) {
    if (!limit_check_image(world_limits(self.scene->world), size.width, size.height, err)) {
        return false;
    }
    *(Size *)self_own(self) = size;
    return true;
}

static bool set_width(Self self, double width, Error *err) {
    return resize(self, (Size){width, measure(self).height}, err);
}

static bool set_height(Self self, double height, Error *err) {
    return resize(self, (Size){measure(self).width, height}, err);
}

static FlipbookValue value_of(Self self, const Property *row) {
    double value = property_load(row, self_own(self));
    if (row->kind == &KIND_PALETTE) {
        size_t size;
        const Color *colors = atoms_bytes(&self.scene->world->atoms, (Atom)value, &size);
        return (FlipbookValue){
            .given = size >= sizeof *colors, .count = size / sizeof *colors, .colors = colors};
    }
    if (isnan(value)) {
        return (FlipbookValue){0};
    }
    return row->kind->mixing == MIX_COLOR ? (FlipbookValue){.color = (Color)value, .given = true}
                                          : (FlipbookValue){.number = value, .given = true};
}

const Property *generated_row(const ObjectType *type, int index) {
    return &type->own.properties[SIZE_ROWS + index];
}

// How many of the canvas's pixels the sides of a box cover.
static Size shown_size(Size size, const Canvas *canvas, const Paint *paint) {
    Affine m = affine_multiply(&draw_list_layout(canvas->list)->to_canvas, &paint->transform);
    return (Size){size.width * sqrt(m.a * m.a + m.b * m.b),
                  size.height * sqrt(m.c * m.c + m.d * m.d)};
}

Frame generated_frame(Self self, Canvas *canvas, const Paint *paint) {
    const ObjectType *type = self.object->type;
    FlipbookValue values[PROPERTIES_MAX];
    for (size_t i = 0; type->own.properties[SIZE_ROWS + i].name; i++) {
        values[i] = value_of(self, &type->own.properties[SIZE_ROWS + i]);
    }
    Size size = measure(self);
    FlipbookParams params = {(int)size.width, (int)size.height, self.scene->world->seed, values};
    GeneratedFit *fit = ((const GeneratedType *)type)->fit;
    if (fit) {
        fit(self, shown_size(size, canvas, paint), &params, values);
    }
    return (Frame){
        .size = size,
        .quad = {.generated = draw_list_generate(canvas->list, type->generator, &params),
                 .source = {0, 0, params.width, params.height},
                 .box = {0, 0, size.width, size.height}},
    };
}

static bool draw(Self self, Canvas *canvas, const Paint *paint, Error *err) {
    (void)err;
    Frame frame = generated_frame(self, canvas, paint);
    draw_quad(canvas->list, paint, &frame.quad);
    return true;
}

static Property row_for(const FlipbookProperty *declared, size_t index) {
    static const Kind *const KINDS[] = {
        [FLIPBOOK_NUMBER] = &KIND_NUMBER, [FLIPBOOK_WHOLE] = &KIND_WHOLE,
        [FLIPBOOK_BOOL] = &KIND_BOOL,     [FLIPBOOK_CHOICE] = &KIND_CHOICE,
        [FLIPBOOK_COLOR] = &KIND_COLOR,   [FLIPBOOK_PALETTE] = &KIND_PALETTE,
    };
    Property row = {.name = declared->name,
                    .alias = declared->alias,
                    .kind = KINDS[declared->kind],
                    .offset = (uint32_t)(sizeof(Size) + index * sizeof(double)),
                    .choices = declared->choices};
    row.flags = row.kind == &KIND_PALETTE ? PROPERTY_UNLISTED : 0;
    row.initial = row.kind == &KIND_PALETTE ? 0 : declared->initial;
    if (row.kind->mixing == MIX_NUMBER) {
        row.min = declared->min;
        row.max = declared->max;
        row.limit = strcmp(row.name, "maxIterations") == 0 ? "max-iterations" : NULL;
    }
    if (declared->optional && row.kind->mixing != MIX_NEVER) {
        row.kind = row.kind == &KIND_COLOR ? &KIND_OPTIONAL_COLOR : row.kind;
        row.initial = NO_VALUE;
    }
    return row;
}

static bool is_plain_name(const char *name) {
    static const char LETTERS[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-";
    return name && *name && strlen(name) < 64 && !name[strspn(name, LETTERS)];
}

static bool is_free_name(const ObjectType *type, const char *name) {
    static const char *const KEYS[] = {"type",   "id",       "group", "prefab",
                                       "tweens", "children", "body",  "controller",
                                       "rates",  "bind",     NULL};
    // A plugin may be older than the effects, so its own names win over theirs.
    const Property *taken = type_find_property(type, name);
    return is_plain_name(name) && !reading_is_among(KEYS, name) &&
           (!taken || taken->part == PART_EFFECTS);
}

static bool has_sound_default(const FlipbookProperty *declared) {
    double initial = declared->initial, highest = UINT32_MAX;
    if (declared->kind == FLIPBOOK_NUMBER || declared->kind == FLIPBOOK_WHOLE) {
        bool has_range = declared->min != 0 || declared->max != 0;
        return isfinite(initial) && declared->min <= declared->max &&
               (declared->optional || !has_range ||
                (initial >= declared->min && initial <= declared->max));
    }
    if (declared->kind == FLIPBOOK_CHOICE) {
        highest = -1;
        for (const char *const *choice = declared->choices; choice && *choice; choice++) {
            highest++;
        }
    }
    return declared->kind <= FLIPBOOK_PALETTE && initial >= 0 && initial <= highest;
}

static bool add_rows(GeneratedType *made, const FlipbookProperty *declared, Error *err) {
    for (size_t i = 0; declared && declared[i].name; i++) {
        const FlipbookProperty *each = &declared[i];
        const char *fault = i == PROPERTIES_MAX ? "is one more than a texture may have"
                            : !is_free_name(&made->type, each->name) ||
                                    (each->alias && !is_free_name(&made->type, each->alias))
                                ? "has a name that is taken, or is not plain letters and digits"
                            : !has_sound_default(each) ? "has a wrong kind, range or default"
                                                       : NULL;
        if (fault) {
            return error_set(err, ERROR_VALUE, "the property \"%s\" %s", each->name, fault);
        }
        made->rows[SIZE_ROWS + i] = row_for(each, i);
        made->type.own.size += sizeof(double);
    }
    return true;
}

#define SIDE(member, setter)                                                                 \
    {                                                                                        \
        FIELD(Size, member, #member, KIND_WHOLE), .initial = 256, .min = 1,                  \
                                                  .limit = "max-image-side", .set = (setter) \
    }

ObjectType *generated_type_create(const FlipbookTexture *texture, Error *err) {
    if (texture->abi != FLIPBOOK_ABI) {
        error_set(err, ERROR_VALUE, "it was built for plugin interface %u, and this is %d",
                  texture->abi, FLIPBOOK_ABI);
        return NULL;
    }
    if (!is_plain_name(texture->name) || !texture->fill || !texture->palette != !texture->index) {
        error_set(err, ERROR_VALUE,
                  "a texture needs a plain `name` and `fill`, and has `palette` only with `index`");
        return NULL;
    }
    Property *rows;
    return generated_type_extend(texture, NULL, &rows, err);
}

ObjectType *generated_type_extend(const FlipbookTexture *texture, GeneratedFit *fit,
                                  Property **rows, Error *err) {
    GeneratedType *made = MEM_NEW(GeneratedType);
    if (!made) {
        error_no_memory(err);
        return NULL;
    }
    made->fit = fit;
    *rows = made->rows + SIZE_ROWS;
    made->rows[0] = (Property)SIDE(width, set_width);
    made->rows[1] = (Property)SIDE(height, set_height);
    made->type = (ObjectType){.name = texture->name,
                              .own = {sizeof(Size), made->rows},
                              .origin = 0.5,
                              .generator = texture,
                              .measure = measure,
                              .draw = draw};
    if (!add_rows(made, texture->properties, err)) {
        mem_free(made);
        return NULL;
    }
    return &made->type;
}
