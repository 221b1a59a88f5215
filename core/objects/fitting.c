#include "core/objects/fitting.h"

#include "core/base/maths.h"
#include "core/objects/shape.h"

static Rect intersect(Rect a, Rect b) {
    double left = maths_max(a.x, b.x), top = maths_max(a.y, b.y);
    return (Rect){left, top, maths_min(a.x + a.width, b.x + b.width) - left,
                  maths_min(a.y + a.height, b.y + b.height) - top};
}

// From the frame to the displayed box.
static Affine fit_frame(ImageFit fit, Size frame, Rect box) {
    Point zoom = {box.width / frame.width, box.height / frame.height};
    if (fit != IMAGE_FILL) {
        zoom.x = zoom.y = (fit == IMAGE_COVER ? maths_max : maths_min)(zoom.x, zoom.y);
    }
    return (Affine){.a = zoom.x,
                    .d = zoom.y,
                    .e = (box.width - frame.width * zoom.x) / 2,
                    .f = (box.height - frame.height * zoom.y) / 2};
}

Paint fitting_magnify(const Fitting *fitting, Size frame, Point scale, Paint paint) {
    Rect box = {0, 0, fitting->box.width * scale.x, fitting->box.height * scale.y};
    if (box.width > 0 && box.height > 0 && frame.width > 0 && frame.height > 0) {
        Affine fitted = fit_frame((ImageFit)fitting->fit, frame, box);
        paint.transform = affine_multiply(
            &paint.transform, &(Affine){.a = fitted.a / scale.x, .d = fitted.d / scale.y});
    }
    return paint;
}

// It works in displayed pixels, where the frame keeps its proportions and the corners are circles.
void fitting_draw(const Fitting *fitting, const Frame *frame, Point scale, Canvas *canvas,
                  Paint paint) {
    Size size = fitting->box.width > 0 ? fitting->box : frame->size;
    Rect box = {0, 0, size.width * scale.x, size.height * scale.y};
    Affine *m = &paint.transform;
    *m = (Affine){m->a / scale.x, m->b / scale.x, m->c / scale.y, m->d / scale.y, m->e, m->f};
    Affine fitted = fit_frame((ImageFit)fitting->fit, frame->size, box);
    Quad quad = frame->quad;
    quad.box = affine_bounds(&fitted, quad.box);
    Rect window = intersect(intersect(affine_bounds(&fitted, fitting->crop), quad.box), box);
    if (!(window.width > 0 && window.height > 0)) {
        return;
    }
    if (fitting->corner_radius == 0) {
        draw_quad_part(canvas->list, &paint, &quad, window);
        return;
    }
    Outline *clip = canvas_begin_outline(canvas, &paint);
    outline_rectangle(clip, box, fitting->corner_radius);
    outline_clip(clip, window, canvas->edge);
    draw_quad_clipped(canvas->list, &paint, &quad, clip);
}
