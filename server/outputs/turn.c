#include "server/outputs/turn.h"

#include "api/json/write.h"
#include "api/run/draw_list_pool.h"
#include "core/base/memory.h"

enum { TURN_NS = 1000 * 1000, BACKLOG_BYTES_MAX = 8 << 20 };

// Goes to where the stream starts. Events on the way there are nobody's concern.
static Progress start(Turn *turn, int64_t tick) {
    Source *source = turn->source;
    bool resumes = turn->writer && turn->resume_tick >= 0;
    Progress progress =
        source->type->advance(source, resumes ? turn->resume_tick : tick, NULL, &turn->error);
    if (progress != PROGRESS_DONE) {
        return progress;
    }
    turn->has_started = true;
    source->rewound_to = turn->is_resumed_back ? turn->resume_tick : -1;
    if (resumes) {
        state_writer_skip(turn->writer, source->world);
    }
    // In a session any name may be of an object that has yet to be spawned, or has gone.
    return source->type->latest || params_check_targets(source->params, source->world, &turn->error)
               ? PROGRESS_DONE
               : PROGRESS_FAILED;
}

static Progress reach(Turn *turn, int64_t tick) {
    Source *source = turn->source;
    if (!turn->is_under_way) {
        halt_allow_ms(&turn->halt, turn->outputs->engine->limits.work_ms);
    }
    Progress progress = halt_check(&turn->halt, &turn->error) ? PROGRESS_DONE : PROGRESS_FAILED;
    bool is_there = false;
    if (progress == PROGRESS_DONE && !turn->has_started) {
        progress = start(turn, tick);
        is_there = progress == PROGRESS_DONE && world_tick(source->world) == tick;
    }
    if (progress == PROGRESS_DONE && !is_there) {
        progress = source->type->advance(source, tick, turn->writer, &turn->error);
    }
    turn->is_under_way = progress == PROGRESS_MORE;
    if (turn->is_under_way && turn->writer && source->params->pace == PACE_REALTIME &&
        state_writer_backlog(turn->writer) > BACKLOG_BYTES_MAX) {
        error_set(&turn->error, ERROR_LIMIT,
                  "the reader is too far behind to be given every event");
        return PROGRESS_FAILED;
    }
    return progress;
}

// A session that ends between two items owes its reader the events since the last, and word of
// those that have become void.
static Progress reach_last_events(Turn *turn, int64_t *tick) {
    Source *source = turn->source;
    *tick = source->type->latest(source);
    Progress progress = reach(turn, *tick);
    if (progress != PROGRESS_DONE) {
        return progress;
    }
    state_writer_collect(turn->writer, source->world);
    bool has_news = state_writer_backlog(turn->writer) || source->rewound_to >= 0;
    return has_news ? PROGRESS_DONE : PROGRESS_ENDED;
}

static bool write_state(Turn *turn, Item *item) {
    Source *source = turn->source;
    Buffer out = {0};
    json_begin_object(&out);
    state_write_members(turn->writer, source->world, &out);
    if (source->rewound_to >= 0) {
        json_write_key(&out, "rewoundTo");
        json_write_number(&out, (double)source->rewound_to);
        source->rewound_to = -1;
    }
    json_end_object(&out);
    item->state = blob_from_buffer(&out);
    return item->state || error_no_memory(&turn->error);
}

static bool draw(Turn *turn, Slot *slot) {
    Source *source = turn->source;
    ViewDesc view = params_view(source->params);
    view.halt = &turn->halt;
    DrawList *list = draw_list_pool_take(turn->outputs->draw_lists);
    if (!list) {
        return error_no_memory(&turn->error);
    }
    if (!world_draw(source->world, &view, list, &turn->error)) {
        draw_list_destroy(list);
        return false;
    }
    slot->item.warning = warning_of(list);
    slot->list = list;
    // The picture gets what the seek has left of the item's time.
    atomic_store(&slot->halt.deadline_ns, atomic_load(&turn->halt.deadline_ns));
    return true;
}

// Returns the slot of the next item, or NULL with `progress` saying why there is none.
static Slot *make_item(Turn *turn, int64_t began_ns) {
    int64_t tick = range_tick(&turn->range, turn->item);
    Slot *slot = &turn->slots[turn->made % turn->slot_count];
    turn->progress = reach(turn, tick);
    turn->has_source_ended |= turn->progress == PROGRESS_ENDED;
    if (turn->progress == PROGRESS_ENDED && turn->writer && turn->made) {
        turn->progress = reach_last_events(turn, &tick);
    }
    if (turn->progress == PROGRESS_DONE && turn->writer && !write_state(turn, &slot->item)) {
        turn->progress = PROGRESS_FAILED;
    }
    int64_t simulated_ns = clock_ns();
    turn->timing.simulate_ns += simulated_ns - began_ns;
    if (turn->progress == PROGRESS_DONE && turn->pictures) {
        turn->progress = draw(turn, slot) ? PROGRESS_DONE : PROGRESS_FAILED;
        turn->timing.render_ns = clock_ns() - simulated_ns;
    }
    if (turn->progress != PROGRESS_DONE) {
        return NULL;
    }
    slot->item.tick = tick;
    slot->item.timing = turn->timing;
    turn->timing = (Timing){0};
    turn->made++;
    slot->ends_turn = ++turn->item == turn->range.count;
    if (slot->ends_turn && turn->source->type->finish) {
        turn->source->type->finish(turn->source);
    }
    return slot;
}

static void on_rendered(void *user, Picture *picture, const Error *err) {
    Slot *slot = user;
    Outputs *outputs = slot->turn->outputs;
    draw_list_pool_return(outputs->draw_lists, slot->list);
    slot->list = NULL;
    if (err) {
        slot->has_failed = true;
        slot->error = mem_copy(err, sizeof *err);
    } else {
        slot->item.picture = *picture;
        slot->item.timing.render_ns += picture->render_ns;
        slot->item.timing.encode_ns = picture->encode_ns;
    }
    slot->task.run = slot->turn->on_picture;
    loop_post(outputs->loop, &slot->task);
}

static void end(Turn *turn) {
    turn->task.run = turn->on_end;
    loop_post(turn->outputs->loop, &turn->task);
}

static void end_with_picture(Turn *turn, Slot *slot) {
    Renderer *renderer = turn->outputs->renderer;
    RenderDesc desc = {
        .list = slot->list,
        .encoding = params_encoding(turn->source->params),
        .halt = &slot->halt,
        .done = on_rendered,
        .user = slot,
        .starts_here = true,
    };
    if (!slot->ends_turn) {
        end(turn); // First, so that the next frame is simulated while this one is drawn.
    }
    render_start(renderer, &desc);
}

static void run(Task *task) {
    Turn *turn = CONTAINER_OF(task, Turn, task);
    int64_t now = clock_ns(), until = now + TURN_NS, made_before = turn->made;
    turn->timing.queue_ns += now - turn->queued_ns;
    Slot *slot;
    do {
        slot = make_item(turn, now);
    } while (slot && !turn->pictures && turn->item <= turn->last_item &&
             turn->made < turn->made_limit && (now = clock_ns()) < until);

    if (slot && turn->pictures) {
        end_with_picture(turn, slot);
    } else if (turn->progress == PROGRESS_MORE && turn->made == made_before) {
        turn_submit(turn, LANE_BULK);
    } else {
        end(turn);
    }
}

void turn_submit(Turn *turn, Lane lane) {
    turn->task.run = run;
    turn->queued_ns = clock_ns();
    pool_submit(turn->outputs->pool, &turn->task, lane);
}
