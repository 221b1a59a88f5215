#include "core/physics/contacts.h"

#include <string.h>

// The low bits of a slot in the set; the contact's key is above them. An empty slot is 0.
enum { SEEN_BEFORE = 1, SEEN_NOW = 2, SEEN_BITS = 2 };

// The same whichever way round two bodies are named.
static uint64_t key_of(const Contact *contact) {
    const uint64_t id_mask = (1U << 28) - 1;
    bool swaps = contact->kind <= CONTACT_OVERLAP && contact->a > contact->b;
    uint64_t first = swaps ? contact->b : contact->a, second = swaps ? contact->a : contact->b;
    return (first & id_mask) << 32 | (second & id_mask) << 4 | (contact->kind & 3) << 2 |
           (contact->side & 3);
}

// Adds `mark` to the contact's marks, and returns those that it had.
static unsigned see(uint64_t *slots, int bits, const Contact *contact, unsigned mark) {
    uint64_t key = key_of(contact), mask = ((uint64_t)1 << bits) - 1;
    uint64_t at = key * 0x9E3779B97F4A7C15U >> (64 - bits);
    while (slots[at] && slots[at] >> SEEN_BITS != key) {
        at = (at + 1) & mask;
    }
    unsigned marks = slots[at] & (SEEN_BEFORE | SEEN_NOW);
    slots[at] = key << SEEN_BITS | marks | mark;
    return marks;
}

static bool are_the_same(const Touch *touches, const Contact *before, size_t count) {
    size_t i = 0;
    while (i < count && !memcmp(&touches[i].contact, &before[i], sizeof *before)) {
        i++;
    }
    return i == count;
}

bool contacts_settle(Contacts *contacts, const Contact *before, size_t before_count) {
    size_t count = contacts->touches.count;
    const Touch *touches = contacts->touches.items;
    contacts->now.count = contacts->begun.count = contacts->ended.count = 0;
    if (!ARRAY_RESERVE(&contacts->now, count)) {
        return false;
    }
    if (count == before_count && are_the_same(touches, before, count)) {
        for (; contacts->now.count < count; contacts->now.count++) {
            contacts->now.items[contacts->now.count] = before[contacts->now.count];
        }
        return true;
    }
    int bits = 65 - __builtin_clzll(count + before_count); // Less than half full.
    if (!ARRAY_RESERVE(&contacts->seen, (size_t)1 << bits) ||
        !ARRAY_RESERVE(&contacts->begun, count)) {
        return false;
    }
    uint64_t *slots = memset(contacts->seen.items, 0, sizeof *slots << bits);
    for (size_t i = 0; i < before_count; i++) {
        see(slots, bits, &before[i], SEEN_BEFORE);
    }
    for (size_t i = 0; i < count; i++) {
        unsigned marks = see(slots, bits, &touches[i].contact, SEEN_NOW);
        if (!marks) {
            contacts->begun.items[contacts->begun.count++] = touches[i];
        }
        if (!(marks & SEEN_NOW)) {
            contacts->now.items[contacts->now.count++] = touches[i].contact;
        }
    }
    for (size_t i = 0; i < before_count; i++) {
        if (before[i].kind == CONTACT_OVERLAP &&
            !(see(slots, bits, &before[i], SEEN_NOW) & SEEN_NOW) &&
            !ARRAY_PUSH(&contacts->ended, before[i])) {
            return false;
        }
    }
    return true;
}

void contacts_free(Contacts *contacts) {
    ARRAY_FREE(&contacts->touches);
    ARRAY_FREE(&contacts->now);
    ARRAY_FREE(&contacts->ended);
    ARRAY_FREE(&contacts->begun);
    ARRAY_FREE(&contacts->seen);
}
