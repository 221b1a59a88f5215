// A bot does not parse its states: one thread could not do that for thousands of sockets. It looks
// for the few members that it needs, in the order in which the server writes them.
#include "clients/cli/load/players/bot.h"

#include "api/json/write.h"
#include "clients/cli/load/events.h"
#include "core/render/pool.h"

#include <stdlib.h>

// The number after `key` within the first `size` bytes, or NAN.
static double number_after(const char *text, size_t size, const char *key) {
    const char *at = memmem(text, size, key, strlen(key));
    return at ? strtod(at + strlen(key), NULL) : NAN;
}

// Tallies `count` pending inputs from `first` on, and forgets them.
static void settle(Bot *bot, uint32_t first, uint32_t count, Outcome outcome, const char *cause) {
    int64_t now_ns = clock_ns();
    for (uint32_t i = first; i < first + count; i++) {
        const BotInput *input = &bot->pending.items[i];
        tally_add(bot->tally, outcome, input->at_ns, now_ns - input->due_ns, cause);
    }
    if (count) {
        array_splice(&bot->pending.any, sizeof(BotInput), first, count, 0);
    }
}

static uint32_t count_up_to(const Bot *bot, double seq) {
    uint32_t count = 0;
    while (count < bot->pending.count && (double)bot->pending.items[count].seq <= seq) {
        count++;
    }
    return count;
}

static void on_state(Bot *bot, const char *text, size_t size) {
    size_t head = 1 + strcspn(text + 1, "{["); // Up to where a member could be some object's.
    double tick = number_after(text, head, "\"tick\":"),
           time_ms = number_after(text, head, "\"time\":");
    bot->has_state = true;
    bot->tick = tick >= 0 ? tick : bot->tick;
    MatchTally *tally = &bot->tally->players;
    if (time_ms >= 0 && time_ms < 1e12) { // A delta leaves out a time that has not changed.
        bot->time_ms = time_ms;
        int64_t start_ns = clock_ns() - llround(time_ms * 1e6);
        *bot->match_start_ns = start_ns < *bot->match_start_ns ? start_ns : *bot->match_start_ns;
        if (bot->is_measuring) {
            histogram_add(&tally->tick_lag, start_ns - *bot->match_start_ns);
        }
    }
    if (bot->is_measuring) {
        tally->states++;
        tally->rewound_states += strstr(text, "\"rewoundTo\":") != NULL;
    }
    uint32_t shown = bot->pending.count
                         ? count_up_to(bot, number_after(text, size, buffer_string(&bot->seq_key)))
                         : 0;
    bot->shown_tick = shown ? bot->tick : bot->shown_tick;
    settle(bot, 0, shown, OUTCOME_SUCCESS, NULL);
}

static void on_error(Bot *bot, const char *text, size_t size) {
    tally_note_problem(bot->tally, text, size);
    double seq = number_after(text, 1 + strcspn(text + 1, "{"), "\"key\":");
    uint32_t count = count_up_to(bot, seq);
    if (count && (double)bot->pending.items[count - 1].seq == seq) {
        double status = number_after(text, size, "\"status\":");
        char cause[32];
        snprintf(cause, sizeof cause, "status %g", status);
        settle(bot, count - 1, 1,
               status == 429 || status == 503 ? OUTCOME_REFUSAL : OUTCOME_FAILURE, cause);
    }
}

static bool has_type(const char *text, const char *opening) {
    return strncmp(text, opening, strlen(opening)) == 0;
}

static void on_text(ClientSocket *socket, const char *text) {
    Bot *bot = CONTAINER_OF(socket, Bot, socket);
    if (has_type(text, "{\"type\":\"state\"")) {
        on_state(bot, text, socket->text.size);
    } else if (has_type(text, "{\"type\":\"error\"")) {
        on_error(bot, text, socket->text.size);
    } else if (has_type(text, "{\"type\":\"ack\"")) {
        bot->tally->players.rollbacks += strstr(text, "\"rewoundTo\":") != NULL;
        bot->tally->players.too_late += strstr(text, "\"appliedAt\":") != NULL;
    }
}

bool bot_init(Bot *bot, const Cast *cast, uint32_t player, Tally *tally, int64_t *match_start_ns) {
    bot->socket.on_text = on_text;
    bot->cast = cast;
    bot->tally = tally;
    bot->match_start_ns = match_start_ns;
    json_write_string(&bot->seq_key, cast->players.items[player]);
    buffer_add_string(&bot->seq_key, ":{\"seq\":");
    return !bot->seq_key.failed;
}

// Half the rollback window ago. But never before the bot's last input, whose `seq` would hide it.
static double late_tick(const Bot *bot) {
    double ticks = ceil(bot->tally->plan->rollback / 2 * bot->tick / bot->time_ms);
    return fmax(bot->tick - ticks, bot->shown_tick);
}

bool bot_send_input(Bot *bot, uint32_t key, bool is_late, int64_t due_ns, int64_t at_ns) {
    bot->held_keys ^= UINT64_C(1) << key;
    Buffer step = {0};
    json_begin_object(&step);
    json_member_number(&step, "key", (double)++bot->seq);
    json_member_list(&step, "commands");
    json_item_object(&step);
    json_member_string(&step, "do", "input");
    json_member_number(&step, "seq", (double)bot->seq);
    if (is_late && !bot->pending.count && bot->time_ms > 0) {
        json_member_number(&step, "tick", late_tick(bot));
    }
    json_member_object(&step, "keys");
    json_member_bool(&step, bot->cast->keys.items[key], bot->held_keys >> key & 1);
    json_end_objects(&step, 2);
    json_end_list(&step);
    json_end_object(&step);
    bool ok = ARRAY_PUSH(&bot->pending, (BotInput){bot->seq, due_ns, at_ns}) && !step.failed &&
              client_socket_send(&bot->socket, step.bytes, step.size);
    buffer_free(&step);
    return ok;
}

void bot_give_up(Bot *bot, int64_t due_by_ns, const char *cause) {
    uint32_t count = 0;
    while (count < bot->pending.count && bot->pending.items[count].due_ns <= due_by_ns) {
        count++;
    }
    settle(bot, 0, count, OUTCOME_FAILURE, cause);
}

void bot_free(Bot *bot) {
    client_socket_close(&bot->socket);
    buffer_free(&bot->seq_key);
    ARRAY_FREE(&bot->pending);
}
