/* Dropping the rows that break CLBlast's rules. A search makes no such row, but a file can hold
 * anything, and CLBlast tests none of it: it computes wrongly, or ends the process. */
#include "clblast/family/family.h"
#include "database/configuration.h"

bool sp_parameters_usable(const sp_parameters *parameters, const sp_device_info *info,
                          uint32_t precision, char reason[SP_REASON_SIZE]) {
    const sp_kernel *kernel = sp_kernel_find(parameters->kernel);
    return !kernel || kernel == sp_kernels[SP_SWITCH_INDEX] ||
           sp_kernel_missing(kernel, parameters) ||
           sp_family_allows_on(kernel, parameters, info, precision, reason);
}

void sp_note_unusable(const sp_listener *listener, const sp_section *section, const char *reason) {
    sp_note(listener, "the best %s parameters of '%s' in precision %s are left out: %s",
            sp_kernel_find(section->family)->name, section->device.name,
            sp_precision_names[section->precision], reason);
}

typedef struct judge {
    const sp_device_info *info;
    char reason[SP_REASON_SIZE];
} judge;

static bool is_usable(const sp_section *section, size_t row, void *context) {
    judge *j = context;
    sp_parameters parameters = sp_section_row(section, row);
    return sp_parameters_usable(&parameters, j->info, section->precision, j->reason);
}

void sp_db_drop_broken(sp_db *db, const sp_device_info *info, const sp_listener *listener) {
    judge j = {info, ""};
    for (sp_section *s = db->sections; s && s < db->sections + db->count; s++) {
        if (!is_usable(s, sp_section_best(s), &j))
            sp_note_unusable(listener, s, j.reason);
        sp_section_keep_rows(s, is_usable, &j);
        if (!s->count)
            sp_section_free(s);
    }
    sp_db_compact(db);
}
