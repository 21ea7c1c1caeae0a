#include "report/change_json.h"

#include "base/text.h"
#include "numeric/change.h"

#include <string.h>

static void add_side(cJSON *item, const cJSON *head) {
    static const char *const keys[] = {"source", "id", "device", "request", "started", "value"};
    for (size_t i = 0; i < SP_COUNT(keys); i++)
        if (sp_json_get(head, keys[i]))
            cJSON_AddItemToObject(item, keys[i], cJSON_Duplicate(sp_json_get(head, keys[i]), true));
}

/* A fact that only one side recorded is not known to have changed. */
static void add_provenance(cJSON *changes, const cJSON *old, const cJSON *new) {
    const cJSON *then;
    cJSON_ArrayForEach(then, old) {
        const cJSON *now = then->string ? sp_json_get(new, then->string) : NULL;
        if (!now || !cJSON_IsString(then) || !cJSON_IsString(now) || cJSON_Compare(then, now, true))
            continue;
        const char *const members[][2] = {
            {"fact", then->string}, {"old", then->valuestring}, {"new", now->valuestring}};
        sp_json_add_texts(sp_json_append(changes), members, SP_COUNT(members));
    }
}

static void add_ratio(cJSON *item, const sp_ratio *ratio) {
    sp_json_add_rounded(item, "ratio", ratio->value, 4);
    sp_json_add_rounded(item, "low", ratio->low, 4);
    sp_json_add_rounded(item, "high", ratio->high, 4);
    cJSON_AddStringToObject(item, "verdict",
                            ratio->verdict > 0   ? "slower"
                            : ratio->verdict < 0 ? "faster"
                                                 : "same");
}

static void add_times(cJSON *document, const sp_change *change) {
    cJSON *paths = cJSON_AddArrayToObject(document, "paths"),
          *cases = cJSON_AddArrayToObject(document, "cases");
    for (size_t i = 0; i < change->path_count; i++) {
        const sp_case *first = change->paths[i].first;
        cJSON *item = sp_json_append(paths);
        sp_json_put_text(item, "label", "%s %s", sp_routine_names[first->problem.routine],
                         sp_precision_names[first->problem.precision]);
        cJSON_AddStringToObject(item, "path", first->path);
        cJSON_AddNumberToObject(item, "cases", (double)change->paths[i].cases);
        add_ratio(item, &change->paths[i].ratio);
    }
    for (size_t i = 0; i < change->count; i++) {
        const sp_case_change *c = &change->cases[i];
        cJSON *item = sp_json_append(cases);
        sp_case_json(c->new, item);
        sp_json_add_rounded(item, "old_ms", c->old_ms, 6);
        sp_json_add_rounded(item, "new_ms", c->new_ms, 6);
        add_ratio(item, &c->ratio);
    }
}

/* Whether the validation checked that routine, precision and path. */
static bool has_cell(const cJSON *validation, const char *routine, const char *precision,
                     const char *path) {
    const cJSON *cells = sp_json_get(validation, strcmp(path, "gemv") ? "results" : "gemv_results"),
                *cell;
    cJSON_ArrayForEach(cell, cells) {
        if (!strcmp(sp_json_text(cell, "routine"), routine) &&
            !strcmp(sp_json_text(cell, "precision"), precision) &&
            !strcmp(sp_json_text(cell, "path"), path))
            return true;
    }
    return false;
}

static bool share_a_cell(const cJSON *old, const cJSON *new) {
    const cJSON *cells = sp_json_get(old, "results"), *cell;
    cJSON_ArrayForEach(cell, cells) {
        if (has_cell(new, sp_json_text(cell, "routine"), sp_json_text(cell, "precision"),
                     sp_json_text(cell, "path")))
            return true;
    }
    return false;
}

/* Sorts the failures of `run` by what `other` saw of the same case. A NULL list drops them. */
static void sort_failures(const sp_whole_run *run, const sp_whole_run *other, cJSON *passed,
                          cJSON *failed, cJSON *untried) {
    for (size_t i = 0; i < run->cases.count; i++) {
        const sp_case *c = &run->cases.cases[i];
        if (c->series.outcome < SP_BROKE)
            continue;
        const sp_case *twin = sp_snapshot_match(&run->cases, c, &other->cases);
        bool tried = twin ? twin->series.outcome != SP_OUT_OF_REACH
                          : has_cell(sp_json_get(other->head, "validation"),
                                     sp_routine_names[c->problem.routine],
                                     sp_precision_names[c->problem.precision], c->path);
        /* A case that crashed before and is wrong now counts as a new failure. */
        bool same = twin && twin->series.outcome >= (failed ? c->series.outcome : SP_BROKE);
        cJSON *list = same ? failed : tried ? passed : untried;
        if (!list)
            continue;
        cJSON *item = sp_json_append(list);
        sp_case_json(c, item);
        cJSON_AddBoolToObject(item, "in_both_runs", tried);
    }
}

static bool share_a_case(const sp_snapshot *old, const sp_snapshot *new) {
    for (size_t i = 0; i < new->count; i++)
        if (new->cases[i].series.count && sp_snapshot_match(new, &new->cases[i], old))
            return true;
    return false;
}

sp_status sp_change_json(const sp_whole_run *old, const sp_whole_run *new, double tolerance,
                         cJSON *document, sp_error *error) {
    const cJSON *checked[] = {sp_json_get(old->head, "validation"),
                              sp_json_get(new->head, "validation")};
    if (!checked[0] != !checked[1])
        return sp_fail(error, SP_BAD_INPUT,
                       "%s is a validation and %s is not; compare two of one kind",
                       sp_json_text((checked[0] ? old : new)->head, "source"),
                       sp_json_text((checked[0] ? new : old)->head, "source"));
    if (checked[0] ? !share_a_cell(checked[0], checked[1])
                   : !share_a_case(&old->cases, &new->cases))
        return sp_fail(error, SP_BAD_INPUT, "the two runs have no case in common; %s",
                       checked[0] ? "give 'switchpoint validate' the same options both times"
                                  : "'switchpoint tune --like OLD' measures the same ones");
    sp_change change;
    sp_status status = sp_change_find(&old->cases, &new->cases, tolerance, &change, error);
    if (status == SP_OK) {
        add_side(cJSON_AddObjectToObject(document, "old"), old->head);
        add_side(cJSON_AddObjectToObject(document, "new"), new->head);
        sp_json_add_rounded(document, "tolerance", tolerance, 6);
        add_provenance(cJSON_AddArrayToObject(document, "provenance"),
                       sp_json_get(old->head, "provenance"), sp_json_get(new->head, "provenance"));
        add_times(document, &change);
        cJSON *fresh = cJSON_AddArrayToObject(document, "new_failures");
        sort_failures(new, old, fresh, cJSON_AddArrayToObject(document, "old_failures"), fresh);
        sort_failures(old, new, cJSON_AddArrayToObject(document, "gone_failures"), NULL, NULL);
        cJSON_AddBoolToObject(document, "slower", change.slower);
        cJSON_AddBoolToObject(document, "passed", !change.slower && !cJSON_GetArraySize(fresh));
    }
    sp_change_free(&change);
    return status;
}
