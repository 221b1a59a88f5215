// Little CMS reads the profile, and takes samples as far as linear light. What it hands over is
// rounded to 16 bits or to a float, far above the bits in which machines' doubles may differ.
#include "core/codec/color/icc.h"

#include "core/base/maths.h"
#include "core/base/memory.h"
#include "core/codec/color/space.h"

#include <lcms2_plugin.h>
#include <stdlib.h>
#include <string.h>

// Little CMS allocates a table at the size that it claims, up to 512 MB, before it finds that the
// profile is too short to hold it.
enum { BLOCK_MAX = 2 * ICC_BYTES_MAX, COPIES_OF_TABLES = 8 };

static void *on_alloc(cmsContext context, cmsUInt32Number size) {
    (void)context;
    return size <= BLOCK_MAX ? malloc(size) : NULL;
}

static void *on_resize(cmsContext context, void *block, cmsUInt32Number size) {
    (void)context;
    return size <= BLOCK_MAX ? realloc(block, size) : NULL;
}

static void on_free(cmsContext context, void *block) {
    (void)context;
    free(block);
}

static bool read_curve(cmsHPROFILE profile, cmsTagSignature tag, double linear[256]) {
    const cmsToneCurve *curve = cmsReadTag(profile, tag);
    for (int sample = 0; curve && sample < 256; sample++) {
        linear[sample] = cmsEvalToneCurveFloat(curve, (float)sample / 255);
    }
    return curve;
}

static bool read_grey_space(cmsHPROFILE profile, ColorSpace *space) {
    return color_space_set_primaries(space, &PRIMARIES_SRGB) &&
           read_curve(profile, cmsSigGrayTRCTag, space->linear[0]) &&
           read_curve(profile, cmsSigGrayTRCTag, space->linear[1]) &&
           read_curve(profile, cmsSigGrayTRCTag, space->linear[2]);
}

static bool read_rgb_space(cmsHPROFILE profile, ColorSpace *space) {
    static const struct {
        cmsTagSignature colorant, curve;
    } CHANNELS[] = {{cmsSigRedColorantTag, cmsSigRedTRCTag},
                    {cmsSigGreenColorantTag, cmsSigGreenTRCTag},
                    {cmsSigBlueColorantTag, cmsSigBlueTRCTag}};
    for (int channel = 0; channel < 3; channel++) {
        const cmsCIEXYZ *colorant = cmsReadTag(profile, CHANNELS[channel].colorant);
        if (!colorant || !read_curve(profile, CHANNELS[channel].curve, space->linear[channel])) {
            return false;
        }
        space->to_xyz.at[0][channel] = colorant->X;
        space->to_xyz.at[1][channel] = colorant->Y;
        space->to_xyz.at[2][channel] = colorant->Z;
    }
    return true;
}

// The ICC has Lab in a table of the 16-bit type end at 0xFF00. Chromium has it end at 0xFFFF, as in
// the other types, which shifts saturated colours by up to ten levels.
static bool scale_lab_as_chromium(cmsHPROFILE profile, cmsTagSignature tag) {
    char type[4] = "";
    cmsReadRawTag(profile, tag, type, sizeof type);
    if (cmsGetPCS(profile) != cmsSigLabData || memcmp(type, "mft2", sizeof type) != 0) {
        return true;
    }
    const double scale = (double)0xFF00 / 0xFFFF,
                 matrix[9] = {[0] = scale, [4] = scale, [8] = scale};
    cmsPipeline *steps = cmsReadTag(profile, tag);
    return steps && cmsPipelineInsertStage(
                        steps, cmsAT_END,
                        cmsStageAllocMatrix(cmsGetProfileContextID(profile), 3, 3, matrix, NULL));
}

static cmsHTRANSFORM open_tables(cmsHPROFILE profile, Samples samples) {
    cmsContext context = cmsGetProfileContextID(profile);
    bool is_perceptual = cmsIsTag(profile, cmsSigAToB0Tag);
    cmsHPROFILE xyz =
        scale_lab_as_chromium(profile, is_perceptual ? cmsSigAToB0Tag : cmsSigAToB1Tag)
            ? cmsCreateXYZProfileTHR(context)
            : NULL;
    if (!xyz) {
        return NULL;
    }
    // Toward version 4 Little CMS would compensate for the black point, which browsers don't.
    cmsSetProfileVersion(xyz, 2.1);
    int intent = is_perceptual ? INTENT_PERCEPTUAL : INTENT_RELATIVE_COLORIMETRIC;
    // Its optimiser would resample the tables on a coarse grid.
    cmsHTRANSFORM transform = cmsCreateTransformTHR(
        context, profile, samples == SAMPLES_CMYK ? TYPE_CMYK_8_REV : TYPE_RGBA_8, xyz, TYPE_XYZ_16,
        intent, cmsFLAGS_NOOPTIMIZE);
    cmsCloseProfile(xyz);
    return transform;
}

static bool convert_by_tables(cmsHTRANSFORM transform, Samples samples, Image *image,
                              const Halt *halt, Error *err) {
    enum { BATCH = 1024 };
    _Static_assert(LIGHT_WHITE == 0x8000, "the scale of TYPE_XYZ_16");
    SrgbEncoder encoder;
    srgb_encoder_init(&encoder, &(Matrix){{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}});
    int total = image->width * image->height;
    for (int start = 0; start < total; start += BATCH) {
        Color *pixels = image->pixels + start;
        int count = maths_min_int(total - start, BATCH);
        uint16_t xyz[BATCH][3];
        cmsDoTransform(transform, pixels, xyz, count);
        for (int i = 0; i < count; i++) {
            Color alpha = samples == SAMPLES_CMYK ? COLOR_BLACK : pixels[i] & COLOR_BLACK;
            pixels[i] = srgb_encode(&encoder, (int32_t[]){xyz[i][0], xyz[i][1], xyz[i][2]}) | alpha;
        }
        if (!halt_check(halt, err)) {
            return false;
        }
    }
    return true;
}

static bool convert(cmsHPROFILE profile, Samples samples, Image *image, const Halt *halt,
                    Error *err) {
    ColorSpace space = {0};
    cmsColorSpaceSignature model = cmsGetColorSpace(profile);
    if (model == cmsSigGrayData && samples == SAMPLES_GREY) {
        return read_grey_space(profile, &space) && color_space_convert(&space, image, halt, err);
    }
    if (model != (samples == SAMPLES_CMYK ? cmsSigCmykData : cmsSigRgbData)) {
        return false;
    }
    if (!cmsIsTag(profile, cmsSigAToB0Tag) && !cmsIsTag(profile, cmsSigAToB1Tag)) {
        return model == cmsSigRgbData && read_rgb_space(profile, &space) &&
               color_space_convert(&space, image, halt, err);
    }
    cmsHTRANSFORM transform = open_tables(profile, samples);
    if (!transform) {
        return false;
    }
    bool converted = convert_by_tables(transform, samples, image, halt, err);
    cmsDeleteTransform(transform);
    return converted;
}

bool icc_convert(const void *profile, size_t size, Samples samples, Image *image, const Halt *halt,
                 Error *err) {
    if (!size || size > ICC_BYTES_MAX) {
        return false;
    }
    cmsPluginMemHandler allocator = {
        .base = {cmsPluginMagicNumber, LCMS_VERSION, cmsPluginMemHandlerSig, NULL},
        .MallocPtr = on_alloc,
        .FreePtr = on_free,
        .ReallocPtr = on_resize,
    };
    // Little CMS cannot tell a full budget from a broken profile, so it is paid for beforehand.
    void *reserved = mem_alloc(size * COPIES_OF_TABLES);
    cmsContext context = reserved ? cmsCreateContext(&allocator, NULL) : NULL;
    if (!context) {
        mem_free(reserved);
        return error_no_memory(err);
    }
    cmsHPROFILE opened = cmsOpenProfileFromMemTHR(context, profile, (cmsUInt32Number)size);
    bool converted = opened && convert(opened, samples, image, halt, err);
    if (opened) {
        cmsCloseProfile(opened);
    }
    cmsDeleteContext(context);
    mem_free(reserved);
    return converted;
}
