// The loops of repeats.c that see every pixel. They are plain C, which each file of kernels
// compiles for its own instruction set around its own way of comparing bytes.
//
// A search that decides pixel by pixel spends its time on branches that cannot be predicted. Here
// every pixel of a row first gets its candidate, with no branch at all, and then the row is walked
// from match to match.
#pragma once

#include "core/codec/png/words.h"

enum {
    SEEN_BITS = 13,
    WINDOW = 32768,
    COMPARED = 64, // Bytes at a time.
    COPIED = 16,   // Literal pixels at a time.
    MATCH_PIXELS_MOST = MATCH_MOST / 3,
    SPAN_PIXELS = 1024,
};

// A length of 0 stands for a row's filter byte.
typedef struct LzMatch {
    uint32_t token; // The one that it stands in for.
    uint16_t pixels, distance;
} LzMatch;

typedef struct LzMatcher {
    uint32_t *tokens; // The colours that are written out, with a gap for each match. Has slack.
    LzMatch *matches;
    uint32_t token_count, match_count;
    // By the hash of two pixels: where they last were, modulo 2^16, above 16 more bits of that
    // hash.
    uint32_t seen[1 << SEEN_BITS];
} LzMatcher;

// Up to SPAN_PIXELS of one row.
typedef struct PixelSpan {
    const uint32_t *colors;
    const uint8_t *bytes; // The same, packed, in the stream. Has slack.
    uint32_t offset;      // Of `bytes`.
    uint32_t count;
} PixelSpan;

// A distance is only likely to lead to the same two pixels.
static inline void find_candidates(LzMatcher *matcher, PixelSpan span, uint16_t *restrict distances,
                                   uint8_t *restrict is_likely) {
    _Alignas(64) uint32_t entries[SPAN_PIXELS], slots[SPAN_PIXELS];
    uint32_t pairs = span.count - 1;
    for (uint32_t i = 0; i < pairs; i++) {
        uint32_t hash = (span.colors + i)[0] * 0x9E3779B1U + (span.colors + i)[1] * 0x85EBCA77U;
        slots[i] = hash >> (32 - SEEN_BITS);
        entries[i] = (span.offset + 3 * i) << 16 | (hash >> (16 - SEEN_BITS) & 0xFFFF);
    }
#pragma GCC unroll 4
    for (uint32_t i = 0; i < pairs; i++) {
        uint32_t *slot = &matcher->seen[slots[i]];
        slots[i] = *slot;
        *slot = entries[i];
    }
    for (uint32_t i = 0; i < pairs; i++) {
        uint32_t apart = entries[i] - slots[i];
        distances[i] = (uint16_t)(apart >> 16);
        is_likely[i] = (apart << 16 | apart >> 16) - 1 < WINDOW;
    }
    is_likely[pairs] = false;
    memset(is_likely + span.count, true, sizeof(uint64_t));
}

static inline size_t next_likely(const uint8_t *is_likely, size_t at) {
    for (uint64_t eight;; at += sizeof eight) {
        memcpy(&eight, is_likely + at, sizeof eight);
        if (eight) {
            return at + (size_t)__builtin_ctzll(eight) / 8;
        }
    }
}

// How many of the first COMPARED bytes are the same.
typedef unsigned SameBytes(const uint8_t *a, const uint8_t *b);

__attribute__((always_inline)) static inline void match_span(LzMatcher *matcher, PixelSpan span,
                                                             SameBytes *same_bytes) {
    _Alignas(64) uint32_t colors[SPAN_PIXELS + COPIED];
    _Alignas(64) uint16_t distances[SPAN_PIXELS];
    _Alignas(64) uint8_t is_likely[SPAN_PIXELS + sizeof(uint64_t)];
    memcpy(colors, span.colors, span.count * sizeof *colors);
    memset(colors + span.count, 0, COPIED * sizeof *colors);
    find_candidates(matcher, span, distances, is_likely);

    uint32_t *tokens = matcher->tokens;
    size_t token = matcher->token_count;
    LzMatch *match = matcher->matches + matcher->match_count;
    for (size_t done = 0, from = 0;;) {
        size_t at = next_likely(is_likely, from), copied = 0;
        do {
            memcpy(tokens + token + copied, colors + done + copied, COPIED * sizeof *colors);
        } while ((copied += COPIED) < at - done);
        token += at - done;
        if (at == span.count) {
            break;
        }
        const uint8_t *here = span.bytes + 3 * at, *there = here - distances[at];
        unsigned left = span.count - (unsigned)at, length = same_bytes(here, there);
        left = left < MATCH_PIXELS_MOST ? left : MATCH_PIXELS_MOST;
        for (unsigned seen = COMPARED; length == seen && seen < 3 * left; seen += COMPARED) {
            length += same_bytes(here + seen, there + seen);
        }
        unsigned pixels = length / 3 < left ? length / 3 : left;
        if (__builtin_expect(pixels < 2, false)) {
            done = at;
            from = at + 1;
            continue;
        }
        *match++ = (LzMatch){(uint32_t)token++, (uint16_t)pixels, distances[at]};
        done = from = at + pixels;
    }
    matcher->token_count = (uint32_t)token;
    matcher->match_count = (uint32_t)(match - matcher->matches);
}

typedef struct MatchCodes {
    _Alignas(64) uint16_t short_literals[256]; // As in WordCodes.
    TopCode literals[256], lengths[MATCH_PIXELS_MOST + 1], distances[DISTANCE_COUNT];
} MatchCodes;

// `first` and then `second`. The bits of both end up above those of their count.
static inline TopCode top_join(TopCode first, TopCode second) {
    return (first & ~(TopCode)255) >> (second & 63) | (second + (uint8_t)first);
}

static inline void colors_code(const MatchCodes *codes, const uint32_t *colors, size_t count,
                               TopCode *restrict out) {
    const uint8_t *bytes = (const uint8_t *)colors;
    for (size_t i = 0; i < count; i++, bytes += 4) {
        TopCode red = codes->literals[bytes[0]], green = codes->literals[bytes[1]],
                blue = codes->literals[bytes[2]];
        TopCode bits = (red >> (green & 63) | green) >> (blue & 63) | blue;
        out[i] = (bits & ~(TopCode)255) | (uint8_t)(red + green + blue);
    }
}

// Fills the gaps among the codes of `count` tokens from `first` on. Returns the next match.
static inline const LzMatch *matches_code(const MatchCodes *codes, size_t first, size_t count,
                                          const LzMatch *match, TopCode *restrict out) {
    for (; match->token < first + count; match++) {
        TopCode code = codes->lengths[match->pixels];
        if (match->pixels) {
            Ranged distance = ranged_distance(match->distance);
            TopCode extra =
                distance.extra.value << 1 << (63 - distance.extra.count) | distance.extra.count;
            code = top_join(top_join(code, codes->distances[distance.symbol]), extra);
        }
        out[match->token - first] = code;
    }
    return match;
}
