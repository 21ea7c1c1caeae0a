#include "cli/selection.h"

#include "base/formats/json.h"
#include "base/text.h"
#include "clblast/faults.h"
#include "cli/terminal.h"

#include <string.h>
#include <strings.h>

enum { DEFAULT_BATCH = 8 };

static bool is_among_all(uint32_t routine, bool checking) {
    return sp_routines[routine].switches || (checking && routine != SP_TRSV);
}

static sp_status parse_list(const char *text, sp_field field, bool checking, selection *chosen,
                            sp_error *error) {
    char copy[256], *rest = copy;
    sp_text_copy(copy, sizeof copy, text);
    while (rest) {
        const char *word = sp_text_trim(strsep(&rest, ","));
        sp_problem parsed = {0};
        if (strcasecmp(word, "all") == 0) {
            chosen->all[field] = true;
            for (uint32_t value = 0; sp_field_words[field][value]; value++)
                if (field != SP_F_ROUTINE || is_among_all(value, checking))
                    chosen->values[field] |= UINT64_C(1) << value;
        } else {
            SP_TRY(sp_problem_parse_field(&parsed, field, word, error));
            if (field == SP_F_ROUTINE && !checking && !(SP_COVERED & SP_ROUTINE(parsed.routine)))
                return sp_fail(error, SP_BAD_INPUT,
                               "%s has one path only; 'switchpoint tune --kernel all' tunes its "
                               "kernel, and 'switchpoint validate --routine %s' checks its results",
                               sp_routine_names[parsed.routine], sp_routine_names[parsed.routine]);
            chosen->values[field] |= UINT64_C(1) << sp_problem_get(&parsed, field);
        }
    }
    return SP_OK;
}

bool selection_has(const selection *chosen, sp_field field, uint32_t value) {
    return chosen->values[field] ? chosen->values[field] >> value & 1
                                 : value == (field == SP_F_PRECISION ? SP_SINGLE : 0);
}

static sp_status check_use(const selection *chosen, sp_field field, sp_error *error) {
    for (uint32_t routine = 0; routine < SP_ROUTINES; routine++)
        if (selection_has(chosen, SP_F_ROUTINE, routine) &&
            sp_problem_uses(&(sp_problem){.routine = routine}, field))
            return SP_OK;
    return sp_fail(error, SP_BAD_INPUT,
                   "--%s applies to none of the routines chosen; leave it out or change --routine",
                   sp_field_names[field]);
}

static bool has_patterns(const selection *chosen) {
    sp_problem patterns[PATTERNS_MAX];
    for (uint32_t precision = 0; precision < SP_PRECISIONS; precision++)
        if (selection_has(chosen, SP_F_PRECISION, precision) &&
            selection_patterns(chosen, precision, patterns))
            return true;
    return false;
}

static sp_status parse(const arguments *args, bool checking, selection *chosen, sp_error *error) {
    *chosen = (selection){0};
    for (sp_field field = 0; field <= SP_F_DIAG; field++) {
        const char *text = args->values[OPT_ROUTINE + field];
        if (text && sp_field_words[field])
            SP_TRY(parse_list(text, field, checking, chosen, error));
        if (text && field >= SP_F_BATCH)
            SP_TRY(check_use(chosen, field, error));
    }
    SP_TRY(option_count(args, OPT_BATCH, 1, SP_DIMENSION_MAX, &chosen->batch, error));
    if (has_patterns(chosen))
        return SP_OK;
    if (selection_has(chosen, SP_F_ROUTINE, SP_AMAX))
        return sp_fail(error, SP_BAD_INPUT, "not checked: " AMAX_UNCHECKED);
    return sp_fail(error, SP_BAD_INPUT,
                   "CLBlast has no such routine in that precision: hemm needs --precision 3232 or "
                   "6464, %sand trsm and trsv lack 16",
                   checking ? "as do herk and her2k, " : "");
}

sp_status selection_parse(const arguments *args, selection *chosen, sp_error *error) {
    return parse(args, false, chosen, error);
}

sp_status selection_parse_checked(const arguments *args, selection *chosen, sp_error *error) {
    return parse(args, true, chosen, error);
}

static sp_status parse_single(const arguments *args, bool checking, sp_problem *pattern,
                              sp_error *error) {
    selection chosen;
    SP_TRY(parse(args, checking, &chosen, error));
    sp_problem patterns[PATTERNS_MAX];
    size_t count = 0;
    for (uint32_t precision = 0; precision < SP_PRECISIONS; precision++)
        if (selection_has(&chosen, SP_F_PRECISION, precision))
            count += selection_patterns(&chosen, precision, patterns);
    if (count != 1)
        return sp_fail(error, SP_BAD_INPUT,
                       "this takes one routine, precision, layout and transpose, not a list");
    *pattern = patterns[0];
    return SP_OK;
}

sp_status selection_single(const arguments *args, sp_problem *pattern, sp_error *error) {
    return parse_single(args, false, pattern, error);
}

sp_status selection_single_of_any(const arguments *args, sp_problem *pattern, sp_error *error) {
    return parse_single(args, true, pattern, error);
}

static size_t expand(const selection *chosen, sp_problem pattern, sp_field field,
                     sp_problem *patterns) {
    if (field > SP_F_DIAG) {
        sp_problem_normalize(&pattern);
        *patterns = pattern;
        return 1;
    }
    if (!sp_problem_uses(&pattern, field))
        return expand(chosen, pattern, field + 1, patterns);
    size_t count = 0;
    for (uint32_t value = 0; sp_field_words[field][value]; value++) {
        /* For real numbers, conjugating is transposing. */
        bool repeats = value == SP_CONJUGATED && chosen->all[field] &&
                       sp_precisions[pattern.precision].parts == 1;
        /* A rank update takes T and C as the same transpose. */
        repeats |= value == SP_CONJUGATED && sp_routines[pattern.routine].updates &&
                   selection_has(chosen, field, SP_TRANSPOSED);
        /* CLBlast's own tuner times the lower triangle. */
        bool as_peer = pattern.routine == SP_TRSV && field == SP_F_UPLO && !chosen->values[field];
        if (repeats || (as_peer ? value != SP_LOWER : !selection_has(chosen, field, value)))
            continue;
        sp_problem_set(&pattern, field, value);
        count += expand(chosen, pattern, field + 1, patterns + count);
    }
    return count;
}

static bool is_left_out(const selection *chosen, uint32_t routine, uint32_t precision,
                        sp_error *reason) {
    sp_problem pattern = {.routine = routine, .precision = precision};
    return chosen->tunable_only && selection_has(chosen, SP_F_ROUTINE, routine) &&
           selection_has(chosen, SP_F_PRECISION, precision) &&
           sp_fault_check_tunable(&pattern, reason) != SP_OK;
}

sp_status selection_keep_tunable(selection *chosen, sp_error *error) {
    chosen->tunable_only = true;
    if (has_patterns(chosen))
        return SP_OK;
    sp_error reason;
    for (uint32_t precision = 0; precision < SP_PRECISIONS; precision++)
        for (uint32_t routine = 0; routine < SP_ROUTINES; routine++)
            if (is_left_out(chosen, routine, precision, &reason))
                return sp_fail(error, SP_BAD_INPUT, "%s cannot be tuned in precision %s: %s",
                               sp_routine_names[routine], sp_precision_names[precision],
                               reason.message);
    return SP_OK;
}

void selection_left_out_json(const selection *chosen, cJSON *document) {
    sp_error reason;
    for (uint32_t precision = 0; precision < SP_PRECISIONS; precision++) {
        for (uint32_t routine = 0; routine < SP_ROUTINES; routine++) {
            if (!is_left_out(chosen, routine, precision, &reason))
                continue;
            cJSON *all = sp_json_get(document, "left_out");
            cJSON *item = sp_json_append(all ? all : cJSON_AddArrayToObject(document, "left_out"));
            sp_json_put_text(item, "label", "%s %s", sp_routine_names[routine],
                             sp_precision_names[precision]);
            cJSON_AddStringToObject(item, "reason", reason.message);
        }
    }
}

size_t selection_patterns(const selection *chosen, uint32_t precision,
                          sp_problem patterns[PATTERNS_MAX]) {
    size_t count = 0;
    for (uint32_t routine = 0; routine < SP_ROUTINES; routine++) {
        sp_problem pattern = {.routine = routine,
                              .precision = precision,
                              .batch = chosen->batch ? chosen->batch : DEFAULT_BATCH};
        if (selection_has(chosen, SP_F_ROUTINE, routine) && sp_problem_exists(&pattern) &&
            !is_left_out(chosen, routine, precision, NULL))
            count += expand(chosen, pattern, SP_F_LAYOUT, patterns + count);
    }
    return count;
}

sp_status selection_fit(selection *chosen, const sp_device_info *info, sp_error *error) {
    for (uint32_t precision = 0; precision < SP_PRECISIONS; precision++) {
        const char *name = sp_precision_names[precision];
        if (!selection_has(chosen, SP_F_PRECISION, precision))
            continue;
        if (!info->supports[precision] && !chosen->all[SP_F_PRECISION])
            return sp_fail(error, SP_BAD_INPUT,
                           "the device does not support precision %s; 'switchpoint devices' lists "
                           "those it has, and --precision all takes just those",
                           name);
        if (!info->supports[precision]) {
            sp_note(&terminal, "skipping precision %s: the device does not support it", name);
            chosen->values[SP_F_PRECISION] &= ~(UINT64_C(1) << precision);
            continue;
        }
        sp_error reason;
        for (uint32_t routine = 0; routine < SP_ROUTINES; routine++)
            if (is_left_out(chosen, routine, precision, &reason))
                sp_note(&terminal, "skipping %s in precision %s: %s", sp_routine_names[routine],
                        name, reason.message);
            else if (selection_has(chosen, SP_F_ROUTINE, routine) && routine != SP_AMAX &&
                     (routine < SP_GEMV_ROUTINE || !chosen->all[SP_F_ROUTINE]) &&
                     !sp_problem_exists(&(sp_problem){.routine = routine, .precision = precision}))
                sp_note(&terminal, "skipping %s in precision %s: there is no such routine",
                        sp_routine_names[routine], name);
    }
    return SP_OK;
}
