#include "core/sim/tween/route.h"

#include "core/base/maths.h"
#include "core/sim/world/directory.h"

// Curves are cut this many times finer than for drawing, so that a turning target does not jerk;
// unless the path has so many points that it would take much room.
enum { FINE_DETAIL = 32, MANY_POINTS = 2048 };

// Two in a row at one distance are a jump from one subpath to the next.
typedef struct Waypoint {
    Point at;
    double distance;
} Waypoint;

typedef ARRAY(Waypoint) Waypoints;

// A jump is listed only once a piece follows it, so a route begins and ends with a piece.
static bool add_piece(Waypoints *route, Point from, Point to) {
    double x = to.x - from.x, y = to.y - from.y, length = sqrt(x * x + y * y);
    Waypoint last = route->count ? route->items[route->count - 1] : (Waypoint){0};
    if (!(last.distance + length > last.distance && isfinite(last.distance + length))) {
        return true;
    }
    bool goes_on = route->count && last.at.x == from.x && last.at.y == from.y;
    return (goes_on || ARRAY_PUSH(route, (Waypoint){from, last.distance})) &&
           ARRAY_PUSH(route, (Waypoint){to, last.distance + length});
}

static bool add_outline(Waypoints *route, const Outline *outline, const Affine *m) {
    const Point *points = outline->points.items;
    bool ok = !outline->failed;
    uint32_t start = 0;
    ARRAY_EACH(contour, &outline->contours) {
        for (uint32_t i = start; ok && i + !contour->closed < contour->end; i++) {
            Point next = points[i + 1 < contour->end ? i + 1 : start];
            ok = add_piece(route, affine_apply(m, points[i]), affine_apply(m, next));
        }
        start = contour->end;
    }
    return ok;
}

bool route_make(Self target, Atom path_id, Atom *route, Error *err) {
    World *world = target.scene->world;
    Self path = world_find_id(world, path_id);
    Affine parent = object_parent_transform(target), to_parent;
    *route = 0;
    if (!path.object || !path.object->type->trace || !affine_invert(&parent, &to_parent)) {
        return true;
    }
    Affine outer = object_parent_transform(path);
    Affine own = object_flipped(path, object_transform(path));
    outer = path.scene == target.scene && path.object->parent == target.object->parent
                ? AFFINE_IDENTITY
                : affine_multiply(&to_parent, &outer);
    Affine m = affine_multiply(&outer, &own);

    Outline outline = {.detail = sqrt(maths_max(m.a * m.a + m.b * m.b, m.c * m.c + m.d * m.d))};
    path.object->type->trace(path, &outline);
    if (!outline.failed && outline.points.count < MANY_POINTS) {
        outline_clear(&outline);
        outline.detail *= FINE_DETAIL;
        path.object->type->trace(path, &outline);
    }
    Waypoints points = {0};
    bool ok = add_outline(&points, &outline, &m) &&
              (!points.count ||
               (*route = atoms_add(&world->atoms, points.items, points.count * sizeof(Waypoint))));
    ARRAY_FREE(&points);
    outline_free(&outline);
    return ok || error_no_memory(err);
}

void route_place(Self target, Atom route, double share, bool turns) {
    size_t count;
    const Waypoint *points = atoms_bytes(&target.scene->world->atoms, route, &count);
    count /= sizeof *points;
    if (count < 2) {
        return;
    }
    const Waypoint *last = &points[count - 1];
    bool is_loop = points->at.x == last->at.x && points->at.y == last->at.y;
    share = is_loop && (share < 0 || share > 1) ? share - floor(share) : maths_clamp(share, 0, 1);
    double distance = share * last->distance;
    // Finds the last piece that begins at or before that distance.
    for (size_t pieces = count - 1, half; (half = pieces / 2); pieces -= half) {
        points += points[half].distance <= distance ? half : 0;
    }
    Point from = points[0].at, to = points[1].at, way = {to.x - from.x, to.y - from.y};
    double along = (distance - points[0].distance) / (points[1].distance - points[0].distance);
    Point at = along == 1 ? to : (Point){from.x + way.x * along, from.y + way.y * along};
    if (isfinite(at.x) && isfinite(at.y)) {
        target.object->x = at.x;
        target.object->y = at.y;
        target.object->rotation = turns ? maths_atan2(way.y, way.x) : target.object->rotation;
    }
}
