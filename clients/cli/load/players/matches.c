// Inputs are due by the clock, whatever became of those before them, and go to the bots in turn.
// Each is due at a random moment of its share of time, or it could keep step with the ticks.
#include "clients/cli/load/players/matches.h"

#include "clients/cli/load/events.h"
#include "clients/cli/load/players/bot.h"
#include "clients/cli/terminal.h"
#include "core/base/memory.h"

#include <stdlib.h>
#include <sys/epoll.h>
#include <time.h>
#include <unistd.h>

enum {
    SWEEP_NS = 20000000, // How often timeouts are looked for.
    READY_MAX = 16,
    FILES_PER_BOT = 3, // Its socket, and the pair with which libcurl wakes itself.
    FILES_SPARE = 32,
};

typedef struct Matches {
    LoadTarget *target;
    Tally *tally;
    const volatile sig_atomic_t *stop;
    int epoll;
    int64_t *start_ns; // Of each match.
    Bot *bots;
    size_t bot_count;
    bool is_mistaken; // The set-up failed for a cause that fewer matches would not cure.
    int64_t timeout_ns;
    unsigned short random[3];
} Matches;

static bool is_open(const Bot *bot) {
    return bot->socket.easy != NULL;
}

static void lose(Matches *matches, Bot *bot) {
    matches->tally->players.lost_sockets++;
    bot_give_up(bot, INT64_MAX, "socket closed");
    client_socket_close(&bot->socket); // Which also takes it out of epoll.
}

static void pump(Matches *matches, Bot *bot) {
    if (is_open(bot) && !client_socket_pump(&bot->socket)) {
        lose(matches, bot);
    }
}

// Few at a time, so that no input waits long for its turn. Returns how many sockets were ready.
static int receive(Matches *matches, int64_t until_ns) {
    struct epoll_event ready[READY_MAX];
    events_wait(matches->epoll, until_ns);
    int count = epoll_wait(matches->epoll, ready, READY_MAX, 0);
    for (int i = 0; i < count; i++) {
        pump(matches, ready[i].data.ptr);
    }
    return count;
}

// Reads what has piled up, but no socket much more than once.
static void catch_up(Matches *matches) {
    for (size_t seen = 0; seen <= matches->bot_count && receive(matches, 0) == READY_MAX;) {
        seen += READY_MAX;
    }
}

static bool fail_setup(Matches *matches, const char *what, long status, const char *detail) {
    MatchTally *players = &matches->tally->players;
    snprintf(players->setup_failure, sizeof players->setup_failure, "%s: %.200s", what, detail);
    matches->is_mistaken = status_is_mistake(status);
    return false;
}

static bool connect_bot(Matches *matches, size_t match, uint32_t player) {
    const LoadTarget *target = matches->target;
    Tally *tally = matches->tally;
    Bot *bot = &matches->bots[matches->bot_count++];
    Buffer url = {0};
    load_target_url(target, match, 0, &url);
    url_add_param(&url, "player", target->cast.players.items[player]);
    const char *failure = "out of memory";
    if (!url.failed && bot_init(bot, &target->cast, player, tally, &matches->start_ns[match])) {
        failure = client_socket_open(&bot->socket,
                                     &(ClientSocketDesc){buffer_string(&url), target->headers,
                                                         target->plan->compress,
                                                         (long)(matches->timeout_ns / 1000000)});
    }
    buffer_free(&url);
    struct epoll_event event = {.events = EPOLLIN, .data.ptr = bot};
    if (!failure && epoll_ctl(matches->epoll, EPOLL_CTL_ADD, bot->socket.fd, &event) != 0) {
        failure = "the tester cannot watch another socket";
    }
    if (failure) {
        tally_note_problem(tally, bot->socket.text.bytes, bot->socket.text.size);
        return fail_setup(matches, "a socket did not open", bot->socket.status,
                          *tally->first_problem ? tally->first_problem : failure);
    }
    pump(matches, bot); // TLS may have read past the handshake, of which epoll would not tell.
    return true;
}

static bool start_match(Matches *matches, size_t match) {
    LoadTarget *target = matches->target;
    LoadCalls *calls = &target->calls;
    const char *id = calls_start_session(calls, target->document_id);
    matches->start_ns[match] = clock_ns();
    bool ok = id || fail_setup(matches, "a match did not start", calls->status, calls->detail);
    Buffer step = {0};
    for (uint32_t player = 0; ok && player < target->cast.players.count; player++) {
        buffer_clear(&step);
        if (cast_write_join(&target->cast, player, &step) &&
            !calls_step(calls, id, buffer_string(&step))) {
            ok = fail_setup(matches, "a bot was not seated (see --join)", calls->status,
                            calls->detail);
        }
        ok = ok && connect_bot(matches, match, player);
    }
    buffer_free(&step);
    catch_up(matches);
    return ok;
}

static bool has_files_for(Matches *matches, size_t clients) {
    matches->tally->players.lacks_files =
        FILES_PER_BOT * clients + FILES_SPARE > (size_t)sysconf(_SC_OPEN_MAX);
    return !matches->tally->players.lacks_files ||
           fail_setup(matches, "too many bots for the tester", 0,
                      "raise its limit on open files (ulimit -n)");
}

static bool await_states(Matches *matches) {
    int64_t deadline_ns = clock_ns() + matches->timeout_ns;
    for (const Bot *bot = matches->bots; bot < matches->bots + matches->bot_count; bot++) {
        while (is_open(bot) && !bot->has_state && !*matches->stop && clock_ns() < deadline_ns) {
            receive(matches, deadline_ns);
        }
        if (!bot->has_state) { // A socket's mistakes may come as its only message.
            const char *problem = matches->tally->first_problem;
            return fail_setup(matches, "a bot got no state", 0,
                              *problem       ? problem
                              : is_open(bot) ? "timeout"
                                             : "socket closed");
        }
    }
    catch_up(matches);
    return true;
}

static void send_input(Matches *matches, Bot *bot, int64_t due_ns, int64_t at_ns) {
    uint32_t key = (uint32_t)(erand48(matches->random) * bot->cast->keys.count);
    bool is_late = 100 * erand48(matches->random) < matches->target->plan->late;
    histogram_add(&matches->tally->lateness, clock_ns() - due_ns);
    if (!is_open(bot)) {
        tally_add(matches->tally, OUTCOME_FAILURE, at_ns, 0, "socket closed");
    } else if (!bot_send_input(bot, key, is_late, due_ns, at_ns)) {
        lose(matches, bot);
    }
}

static void play(Matches *matches) {
    Tally *tally = matches->tally;
    clock_t cpu = clock();
    int64_t start_ns = clock_ns(), now_ns = start_ns, sweep_ns = start_ns;
    int64_t end_ns = start_ns + llround(tally->duration * 1e9);
    double share_ns = 1e9 / tally->rate, offset = erand48(matches->random);
    uint64_t next = 0, planned = (uint64_t)ceil(tally->rate * tally->duration - 1e-6);
    while (!*matches->stop && !(tally->plan->ramp && tally_cannot_pass(tally)) &&
           (now_ns < end_ns || tally_requests(tally) < planned)) {
        int64_t due_ns =
            next < planned ? start_ns + llround(((double)next + offset) * share_ns) : INT64_MAX;
        if (due_ns <= now_ns) {
            send_input(matches, &matches->bots[next % matches->bot_count], due_ns,
                       llround((double)next * share_ns));
            offset = erand48(matches->random);
            next++;
        } else if (now_ns >= sweep_ns) {
            for (size_t i = 0; i < matches->bot_count; i++) {
                bot_give_up(&matches->bots[i], now_ns - matches->timeout_ns, "timeout");
            }
            sweep_ns = now_ns + SWEEP_NS;
        }
        // Not before all inputs that are due have gone; but when the tester is far behind, then
        // too.
        if (due_ns > now_ns || next % READY_MAX == 0) {
            receive(matches, due_ns < sweep_ns ? due_ns : sweep_ns);
        }
        now_ns = clock_ns();
    }
    tally->seconds = (double)(now_ns - start_ns) / 1e9;
    tally->cpu_seconds = (double)(clock() - cpu) / CLOCKS_PER_SEC;
}

static void measure(Matches *matches) {
    Bot *end = matches->bots + matches->bot_count;
    for (Bot *bot = matches->bots; bot < end; bot++) {
        bot->is_measuring = true;
        bot->socket.bytes = 0;
    }
    play(matches);
    MatchTally *players = &matches->tally->players;
    for (const Bot *bot = matches->bots; bot < end; bot++) {
        matches->tally->bytes += bot->socket.bytes;
        players->most_bytes =
            bot->socket.bytes > players->most_bytes ? bot->socket.bytes : players->most_bytes;
    }
}

Tally *matches_run(LoadTarget *target, double count, const volatile sig_atomic_t *stop) {
    size_t clients = (size_t)count * target->cast.players.count;
    Matches matches = {
        .target = target,
        .tally = tally_create(target->plan, (double)clients * target->plan->rate),
        .stop = stop,
        .epoll = epoll_create1(EPOLL_CLOEXEC),
        .start_ns = mem_zeroed((size_t)count, sizeof(int64_t)),
        .bots = mem_zeroed(clients, sizeof(Bot)),
        .timeout_ns = llround(target->plan->timeout * 1e9),
        .random = {1, 2, 3},
    };
    Tally *tally = matches.tally;
    bool is_ready = tally && matches.epoll >= 0 && matches.start_ns && matches.bots;
    bool ok = is_ready && has_files_for(&matches, clients);
    for (size_t match = 0; ok && match < (size_t)count; match++) {
        ok = *stop ? fail_setup(&matches, "a match did not start", 0, "interrupted")
                   : start_match(&matches, match);
    }
    if (is_ready) {
        tally->players.matches = (uint64_t)count;
        tally->players.clients = clients;
    }
    if (ok && await_states(&matches)) {
        measure(&matches);
    }
    for (size_t i = 0; i < matches.bot_count; i++) {
        bot_free(&matches.bots[i]);
    }
    calls_delete_sessions(&target->calls);
    if (matches.epoll >= 0) {
        close(matches.epoll);
    }
    mem_free(matches.bots);
    mem_free(matches.start_ns);
    if (!is_ready || matches.is_mistaken) {
        terminal_say("flipbook load: %s",
                     is_ready ? tally->players.setup_failure : "out of memory");
        mem_free(tally);
        return NULL;
    }
    return tally;
}
