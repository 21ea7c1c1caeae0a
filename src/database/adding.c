/* Adding an import or a tuning's sections to a database. */
#include "database/devices.h"
#include "database/profile.h"

#include <string.h>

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

static bool same_shapes(const sp_extras *a, const sp_extras *b) {
    for (size_t i = 0; i < a->shape_count && i < b->shape_count; i++) {
        const sp_choice *x = &a->shapes[i], *y = &b->shapes[i];
        if (x->faster != y->faster || x->threshold != y->threshold ||
            x->time_count != y->time_count)
            return false;
        for (size_t t = 0; t < x->time_count; t++)
            if (x->times[t].id != y->times[t].id || x->times[t].ms != y->times[t].ms)
                return false;
    }
    return a->shape_count == b->shape_count;
}

/* The same samples give the same weights, but failures on record can move the bounds and take
 * variants away. A new section `b` without a surface would take over that of `a`. */
static bool same_surface(const sp_extras *a, const sp_extras *b) {
    if (!a->surface || !b->surface)
        return !b->surface;
    return a->surface->low == b->surface->low && a->surface->high == b->surface->high &&
           a->variants.count == b->variants.count &&
           a->variants.model_count == b->variants.model_count;
}

/* A result is saved before it is compared with stock CLBlast, and again after that. */
static bool has_speedups_of(const sp_extras *old, const sp_extras *new) {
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
        if (!sp_db_matches(&filter, old) || !*old->extras.saved ||
            old->extras.in_profile != section->extras.in_profile)
            continue;
        if (strcmp(old->extras.measured, section->extras.measured) != 0) {
            if (strcmp(old->extras.saved, section->extras.measured) > 0)
                return false;
        } else if (strcmp(old->arguments, section->arguments) == 0) {
            found = sp_section_same_rows(old, section) &&
                    old->extras.threshold == section->extras.threshold &&
                    same_shapes(&old->extras, &section->extras) &&
                    same_surface(&old->extras, &section->extras) &&
                    has_speedups_of(&old->extras, &section->extras);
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
