/* The stage that changes the database, and works out what that does to earlier tuning. */
#include "base/text.h"
#include "database/files/db_file.h"
#include "pipeline/stages.h"
#include "report/result_notes.h"

#include <stdlib.h>
#include <string.h>

sp_status sp_job_stamp(sp_job *job, const char *measured, bool in_profile, sp_error *error) {
    char now[SP_DATE_SIZE];
    sp_clock_date(now);
    for (size_t i = 0; i < job->sections.count; i++) {
        sp_section *section = &job->sections.sections[i];
        sp_extras *extras = &section->extras;
        extras->in_profile = in_profile;
        extras->only_for = sp_section_is_switch(section) ? 0 : job->only_for;
        sp_text_copy(extras->measured, sizeof extras->measured, measured ? measured : now);
        sp_text_copy(extras->saved, sizeof extras->saved, now);
        extras->incomplete = !measured;
        if (!job->info)
            continue;
        if (!extras->provenance && !(extras->provenance = malloc(sizeof *extras->provenance)))
            return sp_fail_memory(error);
        /* Only a switch point depends on other kernels' parameters. */
        sp_provenance_fill(extras->provenance, job->info, &job->setup,
                           sp_section_is_switch(section) ? SP_ON_OVERRIDES : SP_ON_NO_KERNELS);
    }
    return SP_OK;
}

typedef struct change {
    const sp_stages *stages;
    const sp_db *sections;
    const sp_profile_label *apart; /* the profile to keep them in, apart from the device's */
} change;

static sp_status merge_into(sp_db *db, void *context, sp_error *error) {
    const change *c = context;
    const sp_failures *withdrawn = &c->stages->withdrawn, *known = &c->stages->known.failures;
    for (size_t i = 0; i < withdrawn->count; i++) {
        sp_failure *entry = sp_failures_find(&db->failures, &withdrawn->items[i]);
        const char *driver = withdrawn->items[i].right_on;
        if (entry && strcmp(entry->driver, driver) == 0)
            sp_failures_remove(&db->failures, entry);
        else if (entry)
            sp_text_copy(entry->right_on, sizeof entry->right_on, driver);
    }
    for (size_t i = 0; i < known->count; i++)
        if (known->items[i].outcome == SP_WRONG)
            SP_TRY(sp_failures_add(&db->failures, &known->items[i], error));
    if (c->sections->count == 0)
        return SP_OK;
    sp_profile *profile = NULL;
    if (c->apart)
        SP_TRY(sp_db_obtain_profile(db, c->apart, &profile, error));
    db = profile ? &profile->db : db;
    sp_db_filter device = {c->sections->sections->device, NULL, (int)c->stages->precision};
    if (c->stages->replaced_plan)
        sp_db_drop_plan(db, &device, c->stages->replaced_plan);
    return sp_db_add_measured(db, c->sections, error);
}

/* A wrong result that is already in the store is not by itself a reason to create a database. */
static bool has_news(const sp_stages *s, const sp_db *sections) {
    const sp_failures *saved = &s->pipeline->db.failures, *known = &s->known.failures;
    bool news = sections->count > 0;
    for (size_t i = 0; i < s->withdrawn.count; i++) {
        const sp_failure *gone = &s->withdrawn.items[i], *entry = sp_failures_find(saved, gone);
        news |= entry && !sp_failure_is_mended_on(entry, gone->right_on) &&
                !sp_failures_find(known, gone);
    }
    for (size_t i = 0; i < known->count; i++)
        news |= known->items[i].outcome == SP_WRONG && !sp_failures_find(saved, &known->items[i]) &&
                (s->known.count || strcmp(known->items[i].seen, s->opened) >= 0);
    return news;
}

/* Whether the call changes its path for another reason than a new timing of it. */
static bool is_moved(const sp_policy *before, const sp_policy *after, const sp_problem *problem) {
    sp_assignment old = sp_policy_assign(before, problem), new = sp_policy_assign(after, problem);
    bool measured = new.choice && !new.decision.obstacle;
    return !measured && old.path != new.path;
}

/* Counts the calls whose path changes, among those that were ever measured and those that were
 * wrong. */
static size_t count_moved(const sp_policy *before, const sp_policy *after, uint32_t precision) {
    size_t moved = 0;
    for (size_t i = 0; i < before->choice_count; i++)
        moved += is_moved(before, after, &before->choices[i].problem);
    for (size_t i = 0; i < after->choice_count; i++) {
        const sp_problem *problem = &after->choices[i].problem;
        moved += !sp_policy_assign(before, problem).choice && is_moved(before, after, problem);
    }
    for (size_t i = 0; i < after->table.wrong_count; i++) {
        const sp_wrong_shape *shape = &after->table.wrong[i];
        sp_problem problem = {
            .precision = precision, .m = shape->m, .n = shape->n, .k = shape->k, .batch = 1};
        bool counted =
            sp_policy_assign(before, &problem).choice || sp_policy_assign(after, &problem).choice;
        moved += !counted && is_moved(before, after, &problem);
    }
    return moved;
}

static sp_changes compare(const sp_configuration *before, const sp_configuration *after,
                          uint32_t precision) {
    sp_changes changes = {0};
    if (before->tuned && before->policy.threshold != after->policy.threshold)
        changes = (sp_changes){.old_threshold = before->policy.threshold,
                               .new_threshold = after->policy.threshold};
    changes.surface = before->policy.has_surface && !after->policy.has_surface;
    unsigned tuned = before->tuned ? SP_GEMM_KERNEL_SET : 0;
    changes.kernels = sp_setup_changes(&before->setup, &after->setup) &
                      (tuned | sp_settings_kernels(&before->setup.overrides));
    if (before->tuned)
        changes.shapes = count_moved(&before->policy, &after->policy, precision);
    return changes;
}

sp_status sp_stages_commit(sp_stages *s, const sp_db *sections, sp_changes *changes,
                           sp_error *error) {
    sp_pipeline *p = s->pipeline;
    change c = {s, sections, p->profile};
    *changes = (sp_changes){0};
    if (!has_news(s, sections))
        return SP_OK;
    bool saves = p->saves && p->database;
    if (saves)
        SP_TRY(sp_db_update(p->database, merge_into, &c, error));
    c.apart = NULL;
    SP_TRY(merge_into(&p->db, &c, error));
    SP_TRY(sp_db_merge(&p->db, error));
    sp_target applying = sp_stages_applying(s);
    sp_configuration after;
    sp_status status = sp_db_resolve(&p->db, &applying, NULL, &after, error);
    if (status == SP_OK && saves && !p->profile)
        *changes = compare(&s->saved, &after, s->precision);
    sp_configuration_free(&after);
    return status;
}

void sp_stages_commit_failures(sp_stages *stages) {
    const sp_listener *listener = stages->pipeline->listener;
    sp_changes changes;
    sp_error cause;
    if (sp_stages_commit(stages, &(sp_db){0}, &changes, &cause) == SP_OK)
        sp_changes_explain(&changes, listener);
    else
        sp_note(listener, "the wrong results are not in the database: %s", cause.message);
}
