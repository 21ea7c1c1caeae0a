/* Merging two sections that have the same device, kernel, precision and problem.
 *
 * Scores and times from two runs of a switch-point tuner cannot be mixed, so only one of two such
 * sections is kept. The same goes for two sections that switchpoint saved. The one that was saved
 * later stays. A tuner's file has no date, so it replaces only another import. If the section that
 * stays lacks the other's surface, its models of some routines or its comparisons with the host, it
 * takes them over, as long as both were measured under the same conditions.
 *
 * Any other two sections are merged if all their metadata is equal. Where both have a row with the
 * same parameters, the lower time is kept. As in CLBlast's script, a section from another driver or
 * clock speed stays apart. */
#include "database/db.h"
#include "database/extents.h"

#include <stdlib.h>
#include <string.h>

static int compare_problems(const sp_section *a, const sp_section *b) {
    int order = strcmp(a->family, b->family);
    if (!order)
        order = (int)a->precision - (int)b->precision;
    if (!order)
        order = strcmp(a->kernel, b->kernel);
    if (!order)
        order = sp_device_key_compare(&a->device, &b->device);
    if (!order)
        order = a->extras.in_profile - b->extras.in_profile;
    return order ? order : strcmp(a->arguments, b->arguments);
}

static int compare_metadata(const sp_section *a, const sp_section *b) {
    int order = strcmp(a->names, b->names);
    if (!order)
        order = sp_map_compare(&a->head, &b->head);
    return order ? order : strcmp(sp_section_date(a), sp_section_date(b));
}

static int by_arrival(const void *a, const void *b) {
    const sp_section *x = a, *y = b;
    int order = compare_problems(x, y);
    return order ? order : (x->source > y->source) - (x->source < y->source);
}

static int by_content(const void *a, const void *b) {
    int order = compare_problems(a, b);
    return order ? order : compare_metadata(a, b);
}

bool sp_section_same_rows(const sp_section *a, const sp_section *b) {
    if (a->count != b->count || a->width != b->width ||
        memcmp(a->values, b->values, a->count * a->width * sizeof *a->values) != 0)
        return false;
    for (size_t row = 0; row < a->count; row++)
        if (a->times[row] != b->times[row])
            return false;
    return true;
}

/* Returns false if the surface is lost. */
static bool hand_down(sp_extras *from, sp_extras *to) {
    char changes[2];
    if (!from->provenance || !to->provenance ||
        sp_provenance_changed(from->provenance, to->provenance, changes, sizeof changes))
        return !from->surface || to->surface;
    /* The models of an earlier release cannot join variants. */
    if (from->surface && !to->surface && (from->variants.count || !to->variants.count)) {
        to->surface = from->surface;
        from->surface = NULL;
    }
    sp_routine_set modelled = 0;
    for (size_t i = 0; i < to->variants.model_count; i++)
        modelled |= to->variants.models[i].routines;
    for (size_t i = 0; i < from->variants.model_count && (modelled || !from->surface); i++) {
        sp_model model = from->variants.models[i];
        model.routines &= ~modelled;
        if (model.routines &&
            sp_variants_add_model(&to->variants, &from->variants.items[model.variant], model,
                                  NULL) != SP_OK)
            return false;
    }
    if (!to->host_count) {
        to->hosts = from->hosts;
        to->host_count = from->host_count;
        from->hosts = NULL;
    }
    return true;
}

static void keep_one(sp_section *old, sp_section *new, const sp_listener *listener) {
    const char *old_date = sp_section_date(old), *new_date = sp_section_date(new),
               *precision = sp_precision_names[old->precision];
    bool stays = strcmp(old_date, new_date) > 0, same = sp_section_same_rows(old, new);
    if (stays && !same)
        sp_note(
            listener,
            "%s of '%s' in precision %s stays as it was saved on %.10s, since the imported one %s; "
            "'db remove --family %s' makes way for it",
            old->family, old->device.name, precision, old_date,
            *new_date ? "is older" : "has no date", old->family);
    else if (!same)
        sp_note(listener, "%s of '%s' in precision %s replaces %s", old->family, old->device.name,
                precision, *old_date ? "an older one" : "an earlier import");
    if (!stays && !hand_down(&old->extras, &new->extras))
        sp_note(listener,
                "the switch surface of '%s' in precision %s is dropped, since it was measured with "
                "another "
                "driver or other parameters",
                old->device.name, precision);
    sp_section_free(stays ? new : old);
}

/* Applies those rules to two sections, and frees the one that is replaced or merged away. */
static sp_status meet(sp_section *old, sp_section *new, const sp_listener *listener,
                      sp_error *error) {
    bool one_run = sp_section_is_switch(new) || sp_section_is_single_size(new);
    if (old->source != new->source &&
        (one_run || (*sp_section_date(old) && *sp_section_date(new)))) {
        keep_one(old, new, listener);
    } else if (compare_metadata(old, new) == 0) {
        for (size_t row = 0; row < new->count; row++)
            SP_TRY(
                sp_section_add_values(old, new->values + row *new->width, new->times[row], error));
        sp_section_free(new);
    }
    return SP_OK;
}

static sp_status merge_sorted(sp_db *db, const sp_listener *listener, sp_error *error) {
    for (size_t first = 0, end = 1; first < db->count; first = end++) {
        while (end < db->count && compare_problems(&db->sections[first], &db->sections[end]) == 0)
            end++;
        for (size_t new = first + 1; new < end; new ++)
            for (size_t old = first; old < new && db->sections[new].head.count; old++)
                if (db->sections[old].head.count)
                    SP_TRY(meet(&db->sections[old], &db->sections[new], listener, error));
    }
    for (size_t i = 0; i < db->count; i++)
        if (db->sections[i].head.count)
            SP_TRY(sp_section_dedupe(&db->sections[i], error));
    return SP_OK;
}

sp_status sp_db_merge_aloud(sp_db *db, const sp_listener *listener, sp_error *error) {
    for (sp_profile *profile = db->profiles; profile; profile = profile->next)
        SP_TRY(sp_db_merge_aloud(&profile->db, listener, error));
    if (db->count == 0)
        return SP_OK;
    qsort(db->sections, db->count, sizeof *db->sections, by_arrival);
    sp_status status = merge_sorted(db, listener, error);
    sp_db_compact(db);
    qsort(db->sections, db->count, sizeof *db->sections, by_content);
    for (size_t i = 0; i < db->count; i++)
        db->sections[i].source = 0;
    db->source = 0;
    return status;
}

sp_status sp_db_merge(sp_db *db, sp_error *error) {
    return sp_db_merge_aloud(db, NULL, error);
}
