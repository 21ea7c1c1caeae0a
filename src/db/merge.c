/* Merging two sections that have the same device, kernel, precision and problem.
 *
 * Scores and times from two runs of a switch-point tuner cannot be mixed, so only one of two such
 * sections is kept. The same goes for two sections that switchpoint saved. The one that arrives
 * later replaces the other, with two exceptions: the earlier arrival stays if switchpoint saved it
 * at a later date, or if the new one is only a copy of its rows without their provenance.
 *
 * Any other two sections are merged if all their metadata is equal. Where both have a row with the
 * same parameters, the lower time is kept. As in CLBlast's script, a section from another driver or
 * clock speed stays apart. */
#include "db/db.h"
#include "db/devices.h"
#include "db/extents.h"
#include "db/profile.h"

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
        order = a->own.in_profile - b->own.in_profile;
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

static bool same_rows(const sp_section *a, const sp_section *b) {
    if (a->count != b->count || a->width != b->width ||
        memcmp(a->values, b->values, a->count * a->width * sizeof *a->values) != 0)
        return false;
    for (size_t row = 0; row < a->count; row++)
        if (a->times[row] != b->times[row])
            return false;
    return true;
}

/* Applies those rules to two sections, and frees the one that is replaced or merged away. */
static sp_status meet(sp_section *old, sp_section *new, sp_error *error) {
    const char *old_date = sp_section_date(old), *new_date = sp_section_date(new);
    bool one_run = sp_section_is_switch(new) || sp_section_is_single_size(new);
    if (old->source != new->source && (one_run || (*old_date && *new_date))) {
        bool stays =
            *old_date && (*new_date ? strcmp(old_date, new_date) > 0 : same_rows(old, new));
        sp_section_free(stays ? new : old);
    } else if (compare_metadata(old, new) == 0) {
        for (size_t row = 0; row < new->count; row++)
            SP_TRY(
                sp_section_add_values(old, new->values + row *new->width, new->times[row], error));
        sp_section_free(new);
    }
    return SP_OK;
}

static sp_status merge_sorted(sp_db *db, sp_error *error) {
    for (size_t first = 0, end = 1; first < db->count; first = end++) {
        while (end < db->count && compare_problems(&db->sections[first], &db->sections[end]) == 0)
            end++;
        for (size_t new = first + 1; new < end; new ++)
            for (size_t old = first; old < new && db->sections[new].head.count; old++)
                if (db->sections[old].head.count)
                    SP_TRY(meet(&db->sections[old], &db->sections[new], error));
    }
    for (size_t i = 0; i < db->count; i++)
        if (db->sections[i].head.count)
            SP_TRY(sp_section_dedupe(&db->sections[i], error));
    return SP_OK;
}

sp_status sp_db_merge(sp_db *db, sp_error *error) {
    for (sp_profile *profile = db->profiles; profile; profile = profile->next)
        SP_TRY(sp_db_merge(&profile->db, error));
    if (db->count == 0)
        return SP_OK;
    qsort(db->sections, db->count, sizeof *db->sections, by_arrival);
    sp_status status = merge_sorted(db, error);
    sp_db_compact(db);
    qsort(db->sections, db->count, sizeof *db->sections, by_content);
    for (size_t i = 0; i < db->count; i++)
        db->sections[i].source = 0;
    db->source = 0;
    return status;
}

/* A profile joins the one of the same program. Another program's of the same name stays apart. */
static sp_status absorb_profiles(sp_db *db, sp_db *other, sp_error *error) {
    for (sp_profile *from = other->profiles, *into; from; from = from->next) {
        char name[SP_LABEL_SIZE];
        sp_db_name_profile(db, from->program, from->name, name);
        sp_profile_label label = {name, from->program, from->command, from->fingerprint};
        SP_TRY(sp_db_obtain_profile(db, &label, &into, error));
        SP_TRY(sp_db_absorb(&into->db, &from->db, error));
    }
    return SP_OK;
}

sp_status sp_db_absorb(sp_db *db, sp_db *other, sp_error *error) {
    sp_status status = SP_OK;
    db->source++;
    for (size_t i = 0; i < other->count && status == SP_OK; i++)
        status = sp_db_add(db, &other->sections[i], error);
    for (size_t i = 0; i < other->failures.count && status == SP_OK; i++)
        status = sp_failures_add(&db->failures, &other->failures.items[i], error);
    if (status == SP_OK)
        status = absorb_profiles(db, other, error);
    sp_db_free(other);
    return status;
}

static bool same_shapes(const sp_own *a, const sp_own *b) {
    for (size_t i = 0; i < a->shape_count && i < b->shape_count; i++)
        if (a->shapes[i].faster != b->shapes[i].faster ||
            a->shapes[i].threshold != b->shapes[i].threshold ||
            a->shapes[i].gemv_ms != b->shapes[i].gemv_ms ||
            a->shapes[i].mirrored_ms != b->shapes[i].mirrored_ms ||
            a->shapes[i].alternative.ms != b->shapes[i].alternative.ms)
            return false;
    return a->shape_count == b->shape_count;
}

/* The same samples give the same weights, but the bounds can differ, since failures on record move
 * them. */
static bool same_surface(const sp_own *a, const sp_own *b) {
    if (!a->surface || !b->surface)
        return a->surface == b->surface;
    const switchpoint_surface *x = &a->surface->rule, *y = &b->surface->rule;
    return x->low == y->low && x->high == y->high && x->gemv_up_to == y->gemv_up_to &&
           a->surface->alternative_count == b->surface->alternative_count;
}

/* A result is saved before it is compared with stock CLBlast, and again after that. */
static bool has_speedups_of(const sp_own *old, const sp_own *new) {
    bool has = true;
    for (size_t i = 0; i < SP_ROUTINES; i++)
        has &= new->speedups[i] == 0 || new->speedups[i] == old->speedups[i];
    return has;
}

/* Whether the database has this very measurement, and nothing that was saved after it was made. */
static bool is_current(const sp_db *db, const sp_section *section) {
    sp_db_filter filter = {section->device, section->family, (int)section->precision};
    bool found = false;
    for (size_t i = 0; i < db->count; i++) {
        const sp_section *old = &db->sections[i];
        if (!sp_db_matches(&filter, old) || !*old->own.saved ||
            old->own.in_profile != section->own.in_profile)
            continue;
        if (strcmp(old->own.measured, section->own.measured) != 0) {
            if (strcmp(old->own.saved, section->own.measured) > 0)
                return false;
        } else if (strcmp(old->arguments, section->arguments) == 0) {
            found = same_rows(old, section) && old->own.threshold == section->own.threshold &&
                    same_shapes(&old->own, &section->own) &&
                    same_surface(&old->own, &section->own) &&
                    has_speedups_of(&old->own, &section->own);
        }
    }
    return found;
}

sp_status sp_db_add_measured(sp_db *db, const sp_db *measured, sp_error *error) {
    bool current = true;
    if (measured->count)
        SP_TRY(sp_db_claim_generic(db, measured->sections, error));
    for (size_t i = 0; i < measured->count; i++)
        current &= is_current(db, &measured->sections[i]);
    db->source++;
    for (size_t i = 0; i < measured->count && !current; i++)
        SP_TRY(sp_db_add_copy(db, &measured->sections[i], error));
    return SP_OK;
}
