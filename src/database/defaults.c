/* Among the parameter sets that every section has, the default is the one with the least sum of
 * times, each relative to its section's best; switch-point scores are summed as they are. With no
 * set in common, it is the best of the most shared sets. With none shared, each parameter takes its
 * smallest value among the bests, which is likeliest to fit any device. */
#include "database/defaults.h"

#include "base/array.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct tally {
    uint32_t values[SP_PARAMETERS_MAX];
    size_t sections;
    size_t last_row; /* in the last section that has it */
    double sum;
} tally;

typedef struct tallies {
    tally *items;
    sp_index index;
} tallies;

static sp_status count_section(tallies *t, const sp_section *section, sp_error *error) {
    double best = section->times[sp_section_best(section)];
    double base = sp_section_is_switch(section) ? 1 : best > 0 ? best : SP_LEAST_MS;
    for (size_t row = 0; row < section->count; row++) {
        const uint32_t *values = section->values + row * section->width;
        size_t at;
        tally *grown = sp_index_obtain(&t->index, t->items, values, &at);
        if (!grown)
            return sp_fail_memory(error);
        t->items = grown;
        t->items[at].sections++;
        t->items[at].last_row = row;
        t->items[at].sum += (section->times[row] > 0 ? section->times[row] : SP_LEAST_MS) / base;
    }
    return SP_OK;
}

/* The number of sections that must have a parameter set for it to compete. That is the highest
 * number that any set reaches, or one less if more sets then compete. */
static size_t quorum(const tallies *t, size_t sections) {
    size_t most = 0, at_most = 0, just_below = 0;
    for (size_t i = 0; i < t->index.count; i++)
        if (t->items[i].sections > most)
            most = t->items[i].sections;
    for (size_t i = 0; i < t->index.count; i++) {
        at_most += t->items[i].sections == most;
        just_below += t->items[i].sections + 1 == most;
    }
    return most < sections && most > 2 && just_below > at_most ? most - 1 : most;
}

static void smallest_of_bests(const sp_section *const *group, size_t count, uint32_t *values) {
    size_t width = group[0]->width;
    memset(values, 0xff, width * sizeof *values);
    for (size_t i = 0; i < count; i++) {
        const sp_section *section = group[i];
        double best = section->times[sp_section_best(section)];
        for (size_t row = 0; row < section->count; row++)
            for (size_t j = 0; section->times[row] == best && j < width; j++)
                if (section->values[row * width + j] < values[j])
                    values[j] = section->values[row * width + j];
    }
}

sp_status sp_defaults_compute(const sp_section *const *group, size_t count, uint32_t *values,
                              sp_error *error) {
    tallies t = {
        .index = {.item_size = sizeof(tally), .key_size = group[0]->width * sizeof *values}};
    sp_status status = SP_OK;
    for (size_t i = 0; i < count && status == SP_OK; i++)
        status = count_section(&t, group[i], error);
    size_t needed = t.items ? quorum(&t, count) : 0;
    const tally *best = NULL;
    for (size_t i = 0; t.items && i < t.index.count && (needed > 1 || count == 1); i++) {
        const tally *item = &t.items[i];
        if (item->sections != needed)
            continue;
        bool wins_tie =
            best && item->sum == best->sum && needed == count && item->last_row < best->last_row;
        if (!best || item->sum < best->sum || wins_tie)
            best = item;
    }
    if (best)
        memcpy(values, best->values, t.index.key_size);
    else
        smallest_of_bests(group, count, values);
    sp_index_free(&t.index);
    free(t.items);
    return status;
}
