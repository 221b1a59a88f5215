// A frame that is stretched in its middle, while its corners keep their size.
#include "core/base/maths.h"
#include "core/objects/texture.h"
#include "core/objects/types.h"

typedef struct NineSlice {
    Panel panel;
    double left, right, top, bottom;
} NineSlice;

// The four lines that cut one axis in three: where they are in the frame, and where in the box.
typedef struct Cuts {
    double from[4], to[4];
} Cuts;

// Ends that are too wide for the frame, or for the box, shrink in proportion until they meet.
static Cuts cut_axis(double frame, double box, double near, double far) {
    double ends = near + far;
    if (ends > frame) {
        near = floor(near * frame / ends);
        far = frame - near;
        ends = frame;
    }
    Cuts cuts = {{0, near, frame - far, frame}, {0, near, box - far, box}};
    if (ends > box) {
        cuts.to[1] = cuts.to[2] = near * box / ends;
    }
    return cuts;
}

// Along one axis: some of a quad's texels, counted as the frame stands, and where they go.
typedef struct Slice {
    int first, count;
    double at, length;
} Slice;

// The quad has `texels` from `start` to `start` + `length` of the frame: a trimmed one has no
// others.
static Slice slice_of(const Cuts *cuts, int index, double start, double length, int texels) {
    double from = cuts->from[index], to = cuts->from[index + 1], density = texels / length;
    double room = cuts->to[index + 1] - cuts->to[index];
    if (index == 1 && from == to) { // Where the ends meet, the texel before that is stretched.
        from = maths_max(to - 1, 0);
        to = from + 1;
    }
    double low = maths_max(from, start), high = maths_min(to, start + length);
    if (!(low < high && room > 0)) {
        return (Slice){0};
    }
    int first = (int)maths_clamp((low - start) * density + 0.5, 0, texels - 1);
    int end = (int)maths_clamp((high - start) * density + 0.5, first + 1, texels);
    double stretch = room / (to - from);
    return (Slice){first, end - first, cuts->to[index] + (low - from) * stretch,
                   (high - low) * stretch};
}

// The texels of the quad along the frame's x and y.
static IntRect upright_source(const Quad *quad) {
    IntRect source = quad->source;
    return quad->orient & ORIENT_TRANSPOSE
               ? (IntRect){source.y, source.x, source.height, source.width}
               : source;
}

static void draw_slice(Canvas *canvas, const Paint *paint, Quad quad, Slice x, Slice y) {
    IntRect whole = upright_source(&quad);
    quad.source = (IntRect){
        whole.x + (quad.orient & ORIENT_FLIP_X ? whole.width - x.first - x.count : x.first),
        whole.y + (quad.orient & ORIENT_FLIP_Y ? whole.height - y.first - y.count : y.first),
        x.count, y.count};
    quad.source = upright_source(&quad); // Transposing twice leads back to how it is stored.
    quad.box = (Rect){x.at, y.at, x.length, y.length};
    draw_quad(canvas->list, paint, &quad);
}

static bool draw(Self self, Canvas *canvas, const Paint *paint, Error *err) {
    (void)err;
    Frame frame;
    if (!textured_frame(self, canvas, paint, &frame) || int_rect_is_empty(frame.quad.source)) {
        return true;
    }
    const NineSlice *nine = self_own(self);
    Size size = panel_size(self);
    Paint own = frame_paint(&frame, paint);
    Cuts across = cut_axis(frame.size.width, size.width, nine->left, nine->right);
    Cuts down = cut_axis(frame.size.height, size.height, nine->top, nine->bottom);
    Rect box = frame.quad.box;
    IntRect texels = upright_source(&frame.quad);
    for (int i = 0; i < 9; i++) {
        Slice x = slice_of(&across, i % 3, box.x, box.width, texels.width);
        Slice y = slice_of(&down, i / 3, box.y, box.height, texels.height);
        if (x.count && y.count) {
            draw_slice(canvas, &own, frame.quad, x, y);
        }
    }
    return true;
}

#define BORDER(member, name) FIELD(NineSlice, member, name, KIND_NUMBER), .max = 1e6

static const Property PROPERTIES[] = {
    PANEL_PROPERTIES,
    {BORDER(left, "leftWidth"), .initial = 10},
    {BORDER(right, "rightWidth"), .initial = 10},
    {BORDER(top, "topHeight")},
    {BORDER(bottom, "bottomHeight")},
    {0},
};

const ObjectType NINESLICE_TYPE = {
    .name = "nineslice",
    .own = {sizeof(NineSlice), PROPERTIES},
    .origin = 0.5,
    .measure = panel_size,
    .draw = draw,
};
