// A shape that SVG's path data describes.
#include "core/draw/path/svg_path.h"
#include "core/objects/shape.h"
#include "core/objects/types.h"

typedef struct PathShape {
    Shaped shaped;
    Atom data; // Of PathData.
} PathShape;

typedef struct PathData {
    Rect bounds;
    PathStep steps[];
} PathData;

static bool read_data(const Property *property, const Value *value, const Path *path,
                      Reading *reading, double *out) {
    (void)property;
    if (value->type != VALUE_STRING) {
        return reading_expected(reading, path, "SVG path data, such as \"M0 0 L10 10\"", value);
    }
    PathSteps steps = {0};
    Error err;
    bool ok =
        svg_path_parse(value->string, &steps, &err) || errors_push_at(reading->errors, path, &err);
    *out = 0;
    if (ok && steps.count) {
        Rect bounds = path_bounds(steps.items, steps.count);
        Buffer data = {0};
        buffer_add(&data, &bounds, sizeof bounds);
        buffer_add(&data, steps.items, steps.count * sizeof *steps.items);
        ok = reading_intern_buffer(reading, &data, true, out);
    }
    ARRAY_FREE(&steps);
    return ok;
}

static const Kind KIND_PATH_DATA = {.name = "pathData", .storage = STORE_ATOM, .read = read_data};

static const PathData *data_of(Self self, size_t *step_count) {
    static const PathData EMPTY;
    size_t size;
    const PathData *data =
        atoms_bytes(&self.scene->world->atoms, ((const PathShape *)self_own(self))->data, &size);
    *step_count = size < sizeof *data ? 0 : (size - sizeof *data) / sizeof *data->steps;
    return *step_count ? data : &EMPTY;
}

static Size measure(Self self) {
    Rect bounds = data_of(self, &(size_t){0})->bounds;
    return (Size){bounds.width, bounds.height};
}

static Point corner(Self self) {
    Rect bounds = data_of(self, &(size_t){0})->bounds;
    return (Point){bounds.x, bounds.y};
}

static void trace(Self self, Outline *out) {
    size_t count;
    const PathData *data = data_of(self, &count);
    path_trace(data->steps, count, out);
}

static bool draw(Self self, Canvas *canvas, const Paint *paint, Error *err) {
    trace(self, shape_begin_curves(self, canvas, paint));
    return shape_paint(self, canvas, paint, true) && halt_check(canvas->halt, err);
}

static const Property PROPERTIES[] = {
    {FIELD(PathShape, data, "d", KIND_PATH_DATA), .flags = PROPERTY_REQUIRED},
    SHAPED_PROPERTIES,
    {0},
};

const ObjectType PATH_TYPE = {
    .name = "path",
    .own = {sizeof(PathShape), PROPERTIES},
    .measure = measure,
    .corner = corner,
    .draw = draw,
    .trace = trace,
};
