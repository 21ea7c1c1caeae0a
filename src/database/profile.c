#include "database/profile.h"

#include "base/text.h"
#include "database/devices.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_NAME = 200 };

sp_status sp_profile_check_name(const char *name, sp_error *error) {
    if (!*name || strlen(name) > LONGEST_NAME)
        return sp_fail(error, SP_BAD_INPUT, "a profile's name must have 1 to %d bytes",
                       LONGEST_NAME);
    return SP_OK;
}

sp_profile *sp_db_find_profile(const sp_db *db, const char *name, const char *program) {
    for (sp_profile *profile = db->profiles; profile; profile = profile->next)
        if (name ? strcmp(profile->name, name) == 0
                 : program && *program && strcmp(profile->program, program) == 0)
            return profile;
    return NULL;
}

sp_profile *sp_db_profile_for(const sp_db *db, const sp_program *program) {
    sp_profile *found = sp_db_find_profile(db, NULL, program->identity);
    for (sp_profile *profile = db->profiles; profile && !found; profile = profile->next)
        if (*profile->fingerprint && strcmp(profile->fingerprint, program->fingerprint) == 0)
            found = profile;
    return found;
}

void sp_db_list_profiles(const sp_db *db, char *names, size_t size) {
    for (const sp_profile *profile = db->profiles; profile; profile = profile->next)
        sp_text_append(names, size, "%s%s", *names ? ", " : "", profile->name);
}

sp_status sp_db_need_profile(const sp_db *db, const char *name, sp_profile **profile,
                             sp_error *error) {
    if ((*profile = sp_db_find_profile(db, name, NULL)))
        return SP_OK;
    char names[600] = "";
    sp_db_list_profiles(db, names, sizeof names);
    return sp_fail(error, SP_BAD_INPUT, "the database has no profile '%.200s'; %s%s", name,
                   *names ? "it has " : "'switchpoint tune -- PROGRAM' makes one", names);
}

void sp_db_name_profile(const sp_db *db, const char *program, const char *wanted,
                        char name[SP_LABEL_SIZE]) {
    const sp_profile *own = sp_db_find_profile(db, NULL, program);
    sp_text_copy(name, LONGEST_NAME + 1, own ? own->name : wanted);
    for (unsigned number = 2;
         (own = sp_db_find_profile(db, name, NULL)) && strcmp(own->program, program) != 0; number++)
        sp_text_format(name, SP_LABEL_SIZE, "%.*s-%u", LONGEST_NAME - 12, wanted, number);
}

static bool replace(char **text, const char *with) {
    if (*text && !*with)
        return true;
    char *copy = strdup(with);
    if (copy) {
        free(*text);
        *text = copy;
    }
    return copy != NULL;
}

sp_status sp_db_obtain_profile(sp_db *db, const sp_profile_label *label, sp_profile **profile,
                               sp_error *error) {
    sp_profile **link = &db->profiles, *former = sp_db_find_profile(db, NULL, label->program);
    while (*link && strcmp((*link)->name, label->name) < 0)
        link = &(*link)->next;
    if (!*link || strcmp((*link)->name, label->name) != 0) {
        sp_profile *added = calloc(1, sizeof *added);
        if (!added)
            return sp_fail_memory(error);
        added->next = *link;
        *link = added;
    }
    sp_profile *p = *profile = *link;
    if (!replace(&p->name, label->name) || !replace(&p->program, label->program) ||
        !replace(&p->command, label->command) ||
        !replace(&p->fingerprint, label->fingerprint ? label->fingerprint : "")) {
        sp_db_remove_profile(db, p);
        return sp_fail_memory(error);
    }
    /* If a program has several profiles, `run` takes the one that was tuned last. */
    if (former && former != p)
        *former->program = *former->fingerprint = '\0';
    return SP_OK;
}

sp_status sp_db_enter_profile(sp_db *db, const sp_profile *profile, const sp_device_key *device,
                              sp_error *error) {
    for (size_t i = 0; i < profile->db.count; i++) {
        const sp_section *section = &profile->db.sections[i];
        if (!device || sp_device_key_covers(&section->device, device))
            SP_TRY(sp_db_add_copy(db, section, error));
    }
    return sp_db_merge(db, error);
}

sp_status sp_db_enter_named(sp_db *db, const char *name, sp_error *error) {
    sp_profile *profile;
    SP_TRY(sp_db_need_profile(db, name, &profile, error));
    return sp_db_enter_profile(db, profile, NULL, error);
}

static bool is_in_profile(const sp_section *section, const sp_db_filter *device) {
    return section->extras.in_profile && sp_db_matches(device, section);
}

void sp_db_drop_plan(sp_db *db, const sp_db_filter *device, const char *plan) {
    bool drops_gemm_kernel = false;
    for (size_t i = 0; i < db->count; i++) {
        sp_section *section = &db->sections[i];
        if (!is_in_profile(section, device) ||
            strcmp(sp_map_text(&section->head, "arg_plan"), plan) != 0)
            continue;
        const sp_kernel *kernel = sp_kernel_find(section->family);
        drops_gemm_kernel |= kernel && sp_kernel_index(kernel) < SP_GEMM_KERNELS;
        sp_section_free(section);
    }
    sp_db_compact(db);
    for (size_t i = 0; drops_gemm_kernel && i < db->count; i++)
        if (is_in_profile(&db->sections[i], device) && sp_section_is_switch(&db->sections[i]))
            sp_section_free(&db->sections[i]);
    sp_db_compact(db);
}
