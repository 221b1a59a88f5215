#include "core/model/document.h"

#include "core/base/maths.h"
#include "core/base/memory.h"
#include "core/base/text/suggest.h"

// In the order of ATOM_CAMERA and those after it.
static const char *const FIRST_ATOMS[] = {"camera",  "$a",        "$b",        "default",
                                          "up",      "down",      "left",      "right",
                                          "ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight"};

Document *document_create(const Engine *engine) {
    Document *document = MEM_NEW(Document);
    if (!document) {
        return NULL;
    }
    *document =
        (Document){.references = 1, .engine = engine, .width = 800, .height = 600, .tick_rate = 60};
    for (size_t i = 0; i < COUNT_OF(FIRST_ATOMS); i++) {
        if (!atoms_add_string(&document->atoms, FIRST_ATOMS[i])) {
            document_release(document);
            return NULL;
        }
    }
    return document;
}

Document *document_retain(const Document *document) {
    Document *shared = (Document *)document;
    atomic_fetch_add_explicit(&shared->references, 1, memory_order_relaxed);
    return shared;
}

void document_release(Document *document) {
    if (document && atomic_fetch_sub(&document->references, 1) == 1) {
        if (document->program) {
            document->destroy_program(document->program);
        }
        assets_release(document->assets);
        atoms_free(&document->atoms);
        ARRAY_FREE(&document->named);
        arena_free(&document->arena);
        mem_free(document);
    }
}

size_t document_weight(const Document *document) {
    return sizeof *document + document->arena.bytes + atoms_weight(&document->atoms) +
           document->named.capacity * sizeof(Named) +
           (document->program ? document->weigh_program(document->program) : 0);
}

Named *document_declare(Document *document, Atom atom) {
    size_t count = document->named.count;
    if (!atom || (atom >= count &&
                  !array_splice(&document->named.any, sizeof(Named), count, 0, atom + 1 - count))) {
        return NULL;
    }
    return &document->named.items[atom];
}

static bool is_in(const Named *named, Namespace space) {
    switch (space) {
    case NAMES_PICTURE:
        return named->asset && named->asset->sheet;
    case NAMES_ANIMATION:
        return named->animation;
    case NAMES_SCENE:
        return named->scene;
    case NAMES_PREFAB:
        return named->prefab;
    default:
        return named->symbol.is_id || named->symbol.is_group;
    }
}

const char *document_nearest(const Document *document, Namespace space, const char *wrong) {
    enum { OFFERS_MAX = 2000 }; // A hint is not worth a search through a huge document.
    Suggestion suggestion = {.wrong = wrong};
    for (Atom atom = 1, offers = 0; atom < document->named.count && offers < OFFERS_MAX; atom++) {
        if (is_in(&document->named.items[atom], space)) {
            suggestion_offer(&suggestion, atoms_string(&document->atoms, atom));
            offers++;
        }
    }
    return suggestion.best;
}

int64_t document_tick_at_or_after(const Document *document, double ms) {
    // The margin keeps a time such as 1000 / 60, which a double holds a hair too high, on its tick.
    double ticks = ms * document->tick_rate / 1000;
    return (int64_t)maths_clamp(ceil(ticks * (1 - 0x1p-50)), 0, TICK_NEVER);
}

const ViewSpec *document_view(const Document *document, const char *name, Error *err) {
    ARRAY_EACH(view, &document->views) {
        if (strcmp(view->name, name) == 0) {
            return view;
        }
    }
    Suggestion suggestion = {.wrong = name};
    ARRAY_EACH(view, &document->views) {
        suggestion_offer(&suggestion, view->name);
    }
    Value shown = value_string(name);
    error_set(err, ERROR_PARAMETER, "view: the document has no view %s%s", value_show(&shown).text,
              suggestion_hint(&suggestion, "\"", "\"").text);
    return NULL;
}
