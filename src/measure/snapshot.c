#include "measure/snapshot.h"

#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

sp_status sp_snapshot_add(sp_snapshot *s, const sp_problem *problem, const char *path,
                          const char *settings, const sp_sample *sample, sp_error *error) {
    uint64_t key = sp_hash(sp_problem_hash(SP_HASH_START, problem), path, strlen(path) + 1);
    key = sp_hash(key, settings, strlen(settings));
    size_t at;
    s->index.item_size = sizeof *s->cases;
    s->index.key_size = sizeof key;
    sp_case *grown = sp_index_obtain(&s->index, s->cases, &key, &at);
    if (!grown)
        return sp_fail_memory(error);
    s->cases = grown;
    s->count = s->index.count;
    sp_case *found = &grown[at];
    found->problem = *problem;
    sp_text_copy(found->path, sizeof found->path, path);
    if (!found->settings && !(found->settings = strdup(settings)))
        return sp_fail_memory(error);
    if (sample->outcome == SP_PASSED && (problem->guard || !(sample->ms > 0)))
        return SP_OK;
    return sp_series_add(&found->series, sample->outcome, sample->ms, sample->cause, error);
}

sp_status sp_snapshot_add_sweep(sp_snapshot *s, const sp_sweep *sweep, sp_error *error) {
    for (size_t i = 0; i < sweep->count * SP_PATHS; i++) {
        const sp_point *point = &sweep->points[i / SP_PATHS];
        const sp_series *series = &point->series[i % SP_PATHS];
        sp_problem problem = sp_problem_square(&sweep->pattern, point->size);
        for (size_t n = 0; n < series->count; n++) {
            sp_sample sample = {.outcome = series->good ? SP_PASSED : SP_BROKE,
                                .ms = series->ms[n],
                                .cause = "the table has no time for it"};
            SP_TRY(sp_snapshot_add(s, &problem, sp_path_names[i % SP_PATHS], "", &sample, error));
        }
    }
    return SP_OK;
}

/* Returns NULL unless exactly one case has that call and path. */
static const sp_case *only_case(const sp_snapshot *s, const sp_problem *problem, const char *path) {
    const sp_case *found = NULL;
    for (size_t i = 0; i < s->count; i++) {
        const sp_case *c = &s->cases[i];
        if (memcmp(&c->problem, problem, sizeof *problem) != 0 || strcmp(c->path, path) != 0)
            continue;
        if (found)
            return NULL;
        found = c;
    }
    return found;
}

const sp_case *sp_snapshot_match(const sp_snapshot *snapshot, const sp_case *own,
                                 const sp_snapshot *other) {
    size_t at = other->count ? sp_index_find(&other->index, other->cases, &own->key) : SP_ABSENT;
    if (at != SP_ABSENT)
        return &other->cases[at];
    return only_case(snapshot, &own->problem, own->path)
               ? only_case(other, &own->problem, own->path)
               : NULL;
}

static sp_status copy_series(sp_series *to, const sp_series *from, sp_error *error) {
    for (size_t n = 0; n < from->count; n++)
        if (!isnan(from->ms[n]) || from->outcome != SP_PASSED)
            SP_TRY(sp_series_add(to, isnan(from->ms[n]) ? from->outcome : SP_PASSED, from->ms[n],
                                 "", error));
    return SP_OK;
}

sp_status sp_snapshot_sweep(const sp_snapshot *s, sp_sweep *sweep, sp_error *error) {
    *sweep = (sp_sweep){0};
    for (size_t i = 0; i < s->count; i++) {
        const sp_problem *p = &s->cases[i].problem;
        if (p->m != p->n || p->m != p->k || p->guard || p->beta != SP_ONE ||
            strcmp(s->cases[i].path, sp_path_names[SP_DIRECT]) != 0)
            continue;
        const sp_case *pair[SP_PATHS] = {only_case(s, p, sp_path_names[SP_DIRECT]),
                                         only_case(s, p, sp_path_names[SP_INDIRECT])};
        if (!pair[0] || !pair[1] || !pair[0]->series.count || !pair[1]->series.count)
            continue;
        sp_problem kind = sp_problem_square(p, 1);
        if (sweep->count && memcmp(&sweep->pattern, &kind, sizeof kind) != 0) {
            sp_sweep_free(sweep);
            *sweep = (sp_sweep){0};
            break;
        }
        sweep->pattern = kind;
        sp_point *point = sp_sweep_insert(sweep, p->m);
        if (!point)
            return sp_fail_memory(error);
        for (int path = 0; path < SP_PATHS; path++)
            SP_TRY(copy_series(&point->series[path], &pair[path]->series, error));
    }
    return SP_OK;
}

void sp_snapshot_free(sp_snapshot *s) {
    for (size_t i = 0; i < s->count; i++) {
        free(s->cases[i].settings);
        sp_series_free(&s->cases[i].series);
    }
    free(s->cases);
    sp_index_free(&s->index);
    *s = (sp_snapshot){0};
}
