#include "database/extents.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

/* Returns 0 if the section lacks that argument. */
static uint32_t extent(const sp_section *section, size_t which) {
    static const char *const keys[SP_EXTENTS] = {"arg_m", "arg_n", "arg_k"};
    uint32_t value;
    return sp_text_to_count(sp_map_text(&section->head, keys[which]), &value) ? value : 0;
}

bool sp_extents_given(const sp_extents *extents) {
    return extents->values[0] || extents->values[1] || extents->values[2] || extents->square;
}

bool sp_extents_match(const sp_extents *extents, const sp_section *section) {
    bool has_any = false;
    for (size_t i = 0; i < SP_EXTENTS; i++) {
        uint32_t value = extent(section, i),
                 wanted = value && extents->square ? extents->square : extents->values[i];
        if (wanted && value != wanted)
            return false;
        has_any |= value != 0;
    }
    return has_any || !extents->square;
}

size_t sp_db_remove_problem(sp_db *db, const sp_db_filter *filter, const sp_extents *extents) {
    size_t before = db->count;
    for (size_t i = 0; i < db->count; i++)
        if (sp_db_matches(filter, &db->sections[i]) && sp_extents_match(extents, &db->sections[i]))
            sp_section_free(&db->sections[i]);
    sp_db_compact(db);
    return before - db->count;
}

bool sp_section_is_single_size(const sp_section *section) {
    return strcmp(section->family, SP_SINGLE_SIZE_FAMILY) == 0;
}

/* CLBlast's tuner times a row-major call without transposes. Any other is in arg_problem. */
static bool single_problem(const sp_section *section, sp_problem *problem) {
    const char *stated = sp_map_find(&section->head, "arg_problem");
    if (stated)
        return sp_problem_parse(stated, problem, NULL) == SP_OK;
    *problem = (sp_problem){.routine = SP_GEMM,
                            .precision = section->precision,
                            .m = extent(section, 0),
                            .n = extent(section, 1),
                            .k = extent(section, 2)};
    sp_problem_normalize(problem);
    return problem->m && problem->n && problem->k;
}

bool sp_section_single_size(const sp_section *section, sp_choice *choice) {
    *choice = (sp_choice){0};
    if (!sp_section_is_single_size(section) || !single_problem(section, &choice->problem))
        return false;
    /* Each row has a T that forces one path. A path that failed has no row, and keeps a time of 0.
     */
    for (size_t row = 0; row < section->count; row++) {
        sp_parameters parameters = sp_section_row(section, row);
        if (sp_parameters_find(&parameters, SP_SWITCH_PARAMETER) < 0)
            return false;
        int path =
            sp_path_taken(sp_parameters_get(&parameters, SP_SWITCH_PARAMETER), &choice->problem);
        double ms = fmax(section->times[row], SP_LEAST_MS);
        choice->ms[path] = choice->ms[path] > 0 ? fmin(choice->ms[path], ms) : ms;
        if (row == sp_section_best(section))
            choice->faster = path;
    }
    return true;
}
