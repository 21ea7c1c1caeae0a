#include "database/submission.h"

#include "base/text.h"
#include "database/configuration.h"
#include "database/table.h"

#include <string.h>

void sp_submission_arguments(sp_section *section, const char *arguments, uint32_t precision) {
    char words[256], key[SP_NAME_SIZE];
    sp_text_copy(words, sizeof words, arguments);
    for (char *rest = words; rest;) {
        char *value = strsep(&rest, " ");
        sp_text_format(key, sizeof key, "arg_%s", strsep(&value, "="));
        sp_map_put(&section->head, key, "%s",
                   value                                 ? value
                   : sp_precisions[precision].parts == 2 ? "2+0.5i"
                                                         : "2.000000");
    }
}

bool sp_section_is_standard(const sp_section *section) {
    const sp_kernel *kernel = sp_kernel_find(section->family);
    if (!kernel)
        return false;
    sp_section wanted = {0};
    sp_submission_arguments(&wanted, kernel->arguments, section->precision);
    bool same = true;
    for (size_t i = 0; i < wanted.head.count; i++) {
        const struct sp_map_entry *member = &wanted.head.entries[i];
        same &= strcmp(sp_map_text(&section->head, member->key), member->value) == 0;
    }
    sp_section_free(&wanted);
    return same;
}

static bool same_kernel(const sp_section *a, const sp_section *b) {
    return a->head.count && a->precision == b->precision && !strcmp(a->family, b->family) &&
           !strcmp(a->kernel, b->kernel);
}

/* Of the sections that plans saved, only the device's latest one at CLBlast's arguments is
 * submitted. */
static bool plan_result_stays(const sp_db *db, const sp_section *section,
                              const sp_listener *listener) {
    const sp_section *top = section;
    bool has_standard = false;
    for (const sp_section *s = db->sections; s < db->sections + db->count; s++) {
        if (!same_kernel(s, section) || sp_device_key_compare(&s->device, &section->device))
            continue;
        top = sp_section_outranks(s, top) ? s : top;
        has_standard |=
            !strcmp(sp_section_date(s), sp_section_date(section)) && sp_section_is_standard(s);
    }
    if (top == section && !has_standard)
        sp_note(listener,
                "left out %s of '%s' in precision %s, since the plan did not time it at CLBlast's "
                "arguments; 'switchpoint tune --kernel %s' does",
                section->family, section->device.name, sp_precision_names[section->precision],
                section->family);
    return sp_section_is_standard(section) &&
           strcmp(sp_section_date(top), sp_section_date(section)) == 0;
}

/* CLBlast's script takes only one set of sizes. So a switch point from other sizes is left out if
 * it would conflict with another section. */
static bool threshold_stays(const sp_db *db, const sp_section *section,
                            const sp_listener *listener) {
    for (const sp_section *s = db->sections; s < db->sections + db->count; s++) {
        if (!same_kernel(s, section) || strcmp(s->device.vendor, section->device.vendor) != 0 ||
            strcmp(s->device.type, section->device.type) != 0 ||
            strcmp(s->arguments, section->arguments) == 0 ||
            !(sp_section_is_standard(s) || sp_section_outranks(s, section)))
            continue;
        sp_note(
            listener,
            "left out a switch point of '%s' in precision %s (%s), since CLBlast's script takes "
            "only one set of sizes",
            section->device.name, sp_precision_names[section->precision], section->arguments);
        return false;
    }
    return true;
}

/* A T that was set back to CLBlast's own has lost its other rows. It would change nothing for its
 * device, and the script would take the one row for the only default that all devices share. */
static bool repeats_stock(const sp_db *db, const sp_section *section) {
    return sp_section_is_switch(section) && *sp_section_date(section) && section->count == 1 &&
           sp_section_threshold(section) ==
               sp_target_recorded(db, &section->device, section->precision).stock_threshold;
}

sp_status sp_db_keep_submittable(sp_db *db, const sp_listener *listener, sp_error *error) {
    sp_db kept = {0};
    sp_status status = SP_OK;
    for (size_t i = 0; i < db->count && status == SP_OK; i++) {
        const sp_section *section = &db->sections[i];
        bool planned = sp_map_find(&section->head, "arg_plan") && sp_kernel_find(section->family),
             off_grid = sp_section_is_switch(section) && *sp_section_date(section) &&
                        !sp_section_is_standard(section);
        if (repeats_stock(db, section))
            continue;
        if (off_grid ? !threshold_stays(db, section, listener)
                     : planned && !plan_result_stays(db, section, listener))
            continue;
        sp_section copy;
        status = sp_section_copy(&copy, section, error);
        sp_map_remove(&copy.head, "arg_plan");
        if (status == SP_OK)
            status = sp_db_add(&kept, &copy, error);
        sp_section_free(&copy);
    }
    sp_db_free(db);
    *db = kept;
    return status;
}

/* Whether the device has a section for the kernel. If `parameters` is given, they must also be that
 * section's best. */
static bool has_kernel(const sp_db *db, const sp_section *threshold, const char *kernel,
                       const sp_parameters *parameters) {
    sp_db_filter filter = {threshold->device, kernel, (int)threshold->precision};
    for (const sp_section *s = db->sections; s < db->sections + db->count; s++) {
        if (s->precision != threshold->precision || !sp_db_matches(&filter, s))
            continue;
        sp_parameters best = sp_section_choice(s);
        if (!parameters || sp_parameters_equal(&best, parameters))
            return true;
    }
    return false;
}

/* The bit set of the kernels that the section names and the database lacks. */
static unsigned lacking(const sp_db *db, const sp_section *section) {
    sp_settings with = {0};
    if (section->extras.provenance)
        with = section->extras.provenance->overrides;
    else if (sp_settings_parse(&with, sp_map_text(&section->head, SP_MEASURED_WITH), NULL) != SP_OK)
        return 0;
    for (size_t i = with.count; i-- > 0;)
        if (has_kernel(db, section, with.kernels[i].kernel, &with.kernels[i]))
            sp_settings_remove(&with, with.kernels[i].kernel);
    return sp_settings_kernels(&with);
}

void sp_db_warn_of_lone_thresholds(const sp_db *db, size_t from, const sp_listener *listener) {
    const sp_section *unsure = NULL;
    for (const sp_section *s = db->sections; s && s < db->sections + db->count; s++) {
        if (s->source < from || !sp_section_is_switch(s))
            continue;
        char names[256];
        bool says = s->extras.provenance || sp_map_find(&s->head, SP_MEASURED_WITH);
        sp_kernels_format(says ? lacking(db, s) : 0, names, sizeof names);
        if (*names)
            sp_note(
                listener,
                "warning: the T of '%s' in precision %s was measured with other parameters of %s "
                "than the database has; import those too, or run 'switchpoint tune'",
                s->device.name, sp_precision_names[s->precision], names);
        if (!says && !unsure && !has_kernel(db, s, SP_XGEMM, NULL))
            unsure = s;
    }
    if (unsure)
        sp_note(listener,
                "warning: the T of '%s' comes without results for Xgemm. T holds only for the "
                "kernels that it was measured with, so if those were tuned, import their files too",
                unsure->device.name);
}
