/* `db remove`, `db prune` and `db add-parameter`: edits of the sections that a filter selects. */
#include "cli/db/db.h"
#include "cli/terminal.h"

#include <string.h>

typedef struct edit {
    sp_identity identity;
    sp_db_filter filter;
    sp_extents extents;
    double percent;
    const char *parameter, *profile;
    uint32_t value;
    size_t changed;
} edit;

static sp_status read_selection(const arguments *args, edit *e, sp_error *error) {
    SP_TRY(db_filter(args, &e->identity, &e->filter, error));
    return db_extents(args, &e->extents, error);
}

static sp_status need_match(const sp_db *db, const edit *e, sp_error *error) {
    for (size_t i = 0; i < db->count; i++)
        if (sp_db_matches(&e->filter, &db->sections[i]))
            return SP_OK;
    return sp_fail(error, SP_BAD_INPUT,
                   "no section matches, so nothing changed; see 'switchpoint db list'");
}

static sp_status apply(const arguments *args, edit *e,
                       sp_status (*change)(sp_db *, void *, sp_error *), const char *key,
                       const char *summary, sp_error *error) {
    SP_TRY(db_change(args, change, e, error));
    if (!args->values[OPT_JSON]) {
        printf("%s: %zu\n", summary, e->changed);
        return SP_OK;
    }
    cJSON *document = sp_json_document();
    cJSON_AddNumberToObject(document, key, (double)e->changed);
    return document_print(document, error);
}

static sp_status remove_sections(sp_db *db, void *context, sp_error *error) {
    edit *e = context;
    db_respell(db, &e->identity);
    if (sp_extents_given(&e->extents)) {
        e->changed = sp_db_remove_problem(db, &e->filter, &e->extents);
        return e->changed ? SP_OK : db_no_such_problem(db, &e->filter, error);
    }
    size_t failures = db->failures.count;
    e->changed = sp_db_remove(db, &e->filter);
    return e->changed || db->failures.count < failures ? SP_OK : need_match(db, e, error);
}

/* The profile goes with its last section. */
static sp_status remove_from_profile(sp_db *db, void *context, sp_error *error) {
    sp_profile *profile;
    SP_TRY(sp_db_need_profile(db, ((edit *)context)->profile, &profile, error));
    if (profile->db.count)
        SP_TRY(remove_sections(&profile->db, context, error));
    if (profile->db.count == 0)
        sp_db_remove_profile(db, profile);
    return SP_OK;
}

sp_status command_db_remove(const arguments *args, sp_error *error) {
    edit e = {.profile = args->values[OPT_PROFILE]};
    SP_TRY(read_selection(args, &e, error));
    const sp_device_key *device = &e.filter.device;
    if (!device->name && !device->vendor && !device->type && !device->architecture &&
        !e.filter.kernel && e.filter.precision < 0 && !sp_extents_given(&e.extents) && !e.profile)
        return sp_fail(
            error, SP_BAD_INPUT,
            "say what to remove, with --profile, --device, --family, --precision or --shape");
    return apply(args, &e, e.profile ? remove_from_profile : remove_sections, "removed",
                 "Sections removed", error);
}

static sp_status prune_sections(sp_db *db, void *context, sp_error *error) {
    (void)error;
    edit *e = context;
    db_respell(db, &e->identity);
    for (size_t i = 0; i < db->count; i++)
        if (sp_db_matches(&e->filter, &db->sections[i]) &&
            sp_extents_match(&e->extents, &db->sections[i]))
            e->changed += sp_section_prune(&db->sections[i], e->percent);
    return SP_OK;
}

sp_status command_db_prune(const arguments *args, sp_error *error) {
    edit e = {0};
    SP_TRY(read_selection(args, &e, error));
    SP_TRY(db_top(args, &e.percent, error));
    return apply(args, &e, prune_sections, "removed", "Results removed", error);
}

static sp_status add_parameter(sp_db *db, void *context, sp_error *error) {
    edit *e = context;
    SP_TRY(need_match(db, e, error));
    return sp_db_add_parameter(db, &e->filter, e->parameter, e->value, &e->changed, error);
}

sp_status command_db_add_parameter(const arguments *args, sp_error *error) {
    edit e = {.parameter =
                  args->values[args->values[OPT_PARAMETER] ? OPT_PARAMETER : OPT_PARAMETER_NAME]};
    option value = args->values[OPT_DEFAULT] ? OPT_DEFAULT : OPT_VALUE;
    SP_TRY(read_selection(args, &e, error));
    if (!e.filter.kernel || !e.parameter || !args->values[value])
        return sp_fail(error, SP_BAD_INPUT,
                       "add-parameter needs --kernel, --parameter and --default");
    if (strcmp(e.parameter, "PRECISION") == 0)
        return sp_fail(error, SP_BAD_INPUT,
                       "PRECISION is not a parameter of its own; each section has one");
    SP_TRY(option_count(args, value, 0, UINT32_MAX, &e.value, error));
    return apply(args, &e, add_parameter, "changed", "Sections changed", error);
}
