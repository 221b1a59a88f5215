#include "core/sim/view/camera_effects.h"

#include "core/base/hash.h"
#include "core/base/maths.h"

double camera_effect_progress(const Scene *scene, CameraEffect effect) {
    double elapsed = document_time(scene->world->document, scene->clock - effect.started);
    return effect.duration > 0 ? maths_clamp(elapsed / effect.duration, 0, 1) : 1;
}

void camera_shake(Scene *scene, const CameraEffectSpec *spec) {
    Camera *camera = scene_camera(scene);
    if (camera_effect_progress(scene, camera->shake) == 1) {
        camera->shake = (CameraEffect){scene->clock, spec->duration};
        camera->shake_intensity = spec->intensity;
    }
}

void camera_flash(Scene *scene, const CameraEffectSpec *spec) {
    Camera *camera = scene_camera(scene);
    if (camera_effect_progress(scene, camera->flash) == 1) {
        camera->flash = (CameraEffect){scene->clock, spec->duration};
        camera->flash_color = spec->color;
    }
}

void camera_fade(Scene *scene, const CameraEffectSpec *spec) {
    Camera *camera = scene_camera(scene);
    camera->fade = (CameraEffect){scene->clock, spec->duration};
    camera->fade_color = spec->color;
    camera->fades_out = spec->is_out;
}

void camera_begin_transition(Scene *scene, const Scene *from, const TransitionSpec *spec) {
    Camera *camera = scene_camera(scene);
    bool has_one = spec->duration > 0;
    camera->transition = (CameraEffect){has_one ? scene->clock : 0, spec->duration};
    camera->transition_type = has_one ? spec->type : 0;
    camera->transition_side = has_one ? spec->side : 0;
    camera->transition_from = has_one ? from->spec->name : 0;
}

bool camera_shows_earlier_run(Scene *scene) {
    const Camera *camera = scene_camera(scene);
    return camera->transition_from == scene->spec->name &&
           camera_effect_progress(scene, camera->transition) < 1;
}

Point camera_shake_offset(Scene *scene, const Camera *camera) {
    if (camera_effect_progress(scene, camera->shake) == 1) {
        return (Point){0};
    }
    const Document *document = scene->world->document;
    Rng rng = {.seed = hash_mix(document->seed, (uint64_t)scene->clock)};
    double reach = camera->shake_intensity * camera->zoom;
    double x = (2 * rng_unit(&rng) - 1) * reach * document->width;
    double y = (2 * rng_unit(&rng) - 1) * reach * document->height;
    return document->pixel_art ? (Point){floor(x + 0.5), floor(y + 0.5)} : (Point){x, y};
}

void camera_draw_effects(Scene *scene, DrawList *list) {
    const Camera *camera = scene_camera(scene);
    double flash = 1 - camera_effect_progress(scene, camera->flash);
    double fade = camera_effect_progress(scene, camera->fade);
    draw_wash(list, &(Paint){.tint = COLOR_WHITE, .alpha = flash}, camera->flash_color);
    draw_wash(list, &(Paint){.tint = COLOR_WHITE, .alpha = camera->fades_out ? fade : 1 - fade},
              camera->fade_color);
}
