#include "server/cluster/node.h"

#include "api/problem/problem.h"
#include "core/base/halt.h"
#include "core/base/memory.h"
#include "core/render/pool.h"
#include "server/base/log.h"
#include "server/base/worker.h"

enum {
    LEASE_MS = 8000,
    MARGIN_MS = 500, // We stop trusting a lease this long before the store does.
    RENEW_MS = 1000,
    RETRY_MS = 200,
    ADOPTED_AT_ONCE = 1024,
};

// A store that is not shared sees for itself when a process has died.
static const int64_t LIFELONG_MS = 1000000000000;

struct ClusterNode {
    OrphanHandler *adopt;
    void *user;
    Store *store;
    Worker keeper;
    pthread_mutex_t adopting;
    _Atomic NodeId id;
    _Atomic int64_t good_until_ns;
    bool has_joined, is_away;
    StoreId orphans[ADOPTED_AT_ONCE];
};

NodeId node_id(const ClusterNode *node) {
    return atomic_load(&node->id);
}

bool node_holds(const ClusterNode *node, NodeId id) {
    return clock_ns() < atomic_load(&node->good_until_ns) && id == node_id(node);
}

void node_explain(Error *err) {
    if (err->code == ERROR_GONE) {
        error_set(err, ERROR_UNAVAILABLE, "this node has lost its hold on the session: try again");
    }
}

static bool keep_lease(ClusterNode *node, Error *err) {
    int64_t lease_ms = store_is_shared(node->store) ? LEASE_MS : LIFELONG_MS, asked = clock_ns();
    if (node->has_joined && !store_renew(node->store, node_id(node), lease_ms, err)) {
        if (err->code != ERROR_GONE) {
            return false;
        }
        log_message("warning", "this node's lease has lapsed: it joins the store anew");
        atomic_store(&node->good_until_ns, 0);
        atomic_store(&node->id, store_random_id());
        node->has_joined = false;
    }
    node->has_joined = node->has_joined || store_join(node->store, node_id(node), lease_ms, err);
    if (node->has_joined) {
        atomic_store(&node->good_until_ns, asked + (lease_ms - MARGIN_MS) * MS_NS);
    }
    return node->has_joined;
}

// Returns whether more are waiting.
static bool adopt_orphans(ClusterNode *node) {
    Error ignored; // The next round tries again.
    StorePage page = {.ids = node->orphans, .capacity = COUNT_OF(node->orphans)};
    pthread_mutex_lock(&node->adopting);
    if (store_orphans(node->store, &page, &ignored)) {
        for (size_t i = 0; i < page.count; i++) {
            node->adopt(node->user, page.ids[i].text);
        }
    }
    pthread_mutex_unlock(&node->adopting);
    return page.has_more;
}

static void keep(Worker *worker) {
    ClusterNode *node = CONTAINER_OF(worker, ClusterNode, keeper);
    bool is_pressed;
    do {
        Error err;
        bool is_away = !keep_lease(node, &err);
        if (is_away != node->is_away) {
            log_message(is_away ? "error" : "info", "%s",
                        is_away ? problem_detail(&err).text : "the store is back");
        }
        node->is_away = is_away;
        is_pressed = is_away || adopt_orphans(node);
    } while (worker_rest(worker, clock_ns() + (int64_t)(is_pressed ? RETRY_MS : RENEW_MS) * MS_NS));
}

ClusterNode *node_create(Store *store, Error *err) {
    ClusterNode *node = MEM_NEW(ClusterNode);
    if (!node) {
        error_no_memory(err);
        return NULL;
    }
    node->store = store;
    node->id = store_random_id();
    pthread_mutex_init(&node->adopting, NULL);
    if (!keep_lease(node, err) && !store_is_shared(node->store)) {
        node_destroy(node);
        return NULL;
    }
    return node;
}

bool node_start(ClusterNode *node, OrphanHandler *adopt, void *user, Error *err) {
    node->adopt = adopt;
    node->user = user;
    return worker_start(&node->keeper, "lease", keep, err);
}

void node_finish_adopting(ClusterNode *node) {
    pthread_mutex_lock(&node->adopting);
    pthread_mutex_unlock(&node->adopting);
}

void node_destroy(ClusterNode *node) {
    if (node) {
        worker_stop(&node->keeper);
        store_leave(node->store, node_id(node));
        pthread_mutex_destroy(&node->adopting);
        mem_free(node);
    }
}
