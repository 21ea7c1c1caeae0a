#include "cli/db/db.h"

#include "base/text.h"
#include "base/utf8.h"
#include "clblast/identity.h"
#include "cli/live.h"
#include "cli/terminal.h"
#include "database/files/db_file.h"
#include "database/files/user_files.h"

#include <string.h>
#include <strings.h>

static const char *trimmed(char *copy, const char *text) {
    if (!text)
        return NULL;
    sp_text_copy(copy, SP_LABEL_SIZE, text);
    return sp_text_trim(copy);
}

sp_status db_filter(const arguments *args, sp_identity *identity, sp_db_filter *filter,
                    sp_error *error) {
    const char *const *types = sp_device_types;
    const char *const *values = args->values;
    uint32_t type = 0;
    sp_problem named = {0};
    bool one_precision = values[OPT_PRECISION] && strcmp(values[OPT_PRECISION], "all") != 0;
    if (one_precision)
        SP_TRY(sp_problem_parse_field(&named, SP_F_PRECISION, values[OPT_PRECISION], error));
    uint32_t precision = named.precision;
    SP_TRY(option_word(args, OPT_TYPE, types, &type, error));
    *identity = (sp_identity){0};
    *filter = (sp_db_filter){
        .device = {trimmed(identity->vendor, values[OPT_VENDOR]),
                   values[OPT_TYPE] ? types[type] : NULL,
                   trimmed(identity->architecture, values[OPT_ARCHITECTURE]),
                   trimmed(identity->name,
                           values[OPT_NAME] ? values[OPT_NAME] : values[OPT_DEVICE_NAME])},
        .kernel = values[OPT_KERNEL] ? values[OPT_KERNEL] : values[OPT_FAMILY],
        .precision = one_precision ? (int)precision : -1,
    };
    sp_identity_map(identity);
    return SP_OK;
}

sp_status db_extents(const arguments *args, sp_extents *extents, sp_error *error) {
    *extents = (sp_extents){0};
    SP_TRY(option_excludes(args, OPT_SHAPE, (option[]){OPT_M, OPT_N, OPT_K, OPT_END}, error));
    for (size_t i = 0; i < SP_EXTENTS; i++)
        SP_TRY(option_count(args, (option)(OPT_M + i), 1, UINT32_MAX, &extents->values[i], error));
    const char *shape = args->values[OPT_SHAPE];
    if (!shape)
        return SP_OK;
    if (args->shape_count > 1)
        return sp_fail(error, SP_BAD_INPUT, "this takes one --shape at a time");
    /* The problems of kernels such as Copy have no k, so MxN is a shape here too. */
    sp_problem problem = {0};
    char padded[128];
    sp_text_format(padded, sizeof padded, "%sx1", shape);
    bool flat = sp_problem_parse_shape(&problem, padded, NULL) == SP_OK;
    if (!flat)
        SP_TRY(sp_problem_parse_shape(&problem, shape, error));
    if (!sp_text_to_count(shape, &extents->square))
        *extents = (sp_extents){.values = {problem.m, problem.n, flat ? 0 : problem.k}};
    return SP_OK;
}

static void respell(const sp_db *db, const char *key, bool any_case, char typed[SP_LABEL_SIZE]) {
    const char *alike = NULL;
    for (size_t i = 0; i < db->count; i++) {
        const char *saved = sp_map_text(&db->sections[i].head, key);
        if (strcmp(saved, typed) == 0)
            return;
        if (sp_utf8_same(saved, typed) || (any_case && strcasecmp(saved, typed) == 0))
            alike = saved;
    }
    if (alike)
        sp_text_copy(typed, SP_LABEL_SIZE, alike);
}

void db_respell(const sp_db *db, sp_identity *identity) {
    respell(db, "clblast_device_vendor", true, identity->vendor);
    respell(db, "clblast_device_architecture", false, identity->architecture);
    respell(db, "clblast_device_name", false, identity->name);
}

sp_status db_no_such_problem(const sp_db *db, const sp_db_filter *filter, sp_error *error) {
    char known[400] = "", one[128];
    for (size_t i = 0; i < db->count; i++) {
        const sp_section *section = &db->sections[i];
        sp_text_format(one, sizeof one, " (%s)", section->arguments);
        if (*section->arguments && sp_db_matches(filter, section) && !strstr(known, one) &&
            strlen(known) + strlen(one) < sizeof known)
            sp_text_append(known, sizeof known, "%s", one);
    }
    return sp_fail(error, SP_BAD_INPUT,
                   "no section matches that problem%s%s; see 'switchpoint db list'",
                   *known ? "; there are results for" : "", known);
}

sp_status db_top(const arguments *args, double *percent, sp_error *error) {
    char text[64];
    sp_text_copy(text, sizeof text, args->values[OPT_TOP] ? args->values[OPT_TOP] : "3");
    text[strcspn(text, "%")] = '\0';
    if (!sp_text_to_real(text, percent) || *percent < 0)
        return sp_fail(error, SP_BAD_INPUT,
                       "--top is '%s'; use a percentage of 0 or more, such as 3", text);
    return SP_OK;
}

sp_status db_change(const arguments *args,
                    sp_status (*change)(sp_db *db, void *context, sp_error *error), void *context,
                    sp_error *error) {
    char path[PATH_MAX];
    SP_TRY(sp_database_path(args->values[OPT_DB], path, error));
    return sp_db_update(path, change, context, error);
}

sp_status db_read(const arguments *args, sp_db *db, sp_error *error) {
    char path[PATH_MAX];
    SP_TRY(database_load(args, path, db, error));
    note_if_missing(path, "database");
    const char *profile = args->values[OPT_PROFILE];
    sp_status status = profile ? sp_db_enter_named(db, profile, error) : SP_OK;
    if (status != SP_OK)
        sp_db_free(db);
    return status;
}
