#include "measure/replay.h"

#include "base/text.h"

#include <math.h>
#include <stdlib.h>

static int compare_size(const void *size, const void *point) {
    uint32_t wanted = *(const uint32_t *)size, found = ((const sp_point *)point)->size;
    return (wanted > found) - (wanted < found);
}

static sp_status draw(sp_timer *timer, const sp_request *request, sp_sample *sample,
                      sp_error *error) {
    sp_replay *replay = (sp_replay *)timer;
    const sp_sweep *table = replay->table;
    const sp_point *point =
        bsearch(&request->problem.m, table->points, table->count, sizeof *point, compare_size);
    int path = request->path.threshold ? SP_DIRECT : SP_INDIRECT;
    if (!point || !point->series[path].count)
        return sp_fail(error, SP_BAD_INPUT, "the table has no size %u", request->problem.m);
    const sp_series *series = &point->series[path];
    size_t *drawn = &replay->drawn[point - table->points][path];
    /* As in `score`, a failed sample is passed over where the size has good ones. */
    do
        sample->ms = series->ms[(*drawn)++ % series->count];
    while (isnan(sample->ms) && series->good);
    if (isnan(sample->ms)) {
        *sample = (sp_sample){.outcome = SP_BROKE};
        sp_text_copy(sample->cause, sizeof sample->cause, "the table has no time");
    }
    return SP_OK;
}

sp_status sp_replay_open(sp_replay *replay, const sp_sweep *table, sp_error *error) {
    *replay = (sp_replay){{draw, NULL}, table, calloc(table->count, sizeof *replay->drawn)};
    return replay->drawn ? SP_OK : sp_fail_memory(error);
}

void sp_replay_close(sp_replay *replay) {
    free(replay->drawn);
    replay->drawn = NULL;
}
