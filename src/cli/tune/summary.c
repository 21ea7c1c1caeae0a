/* How `tune` ends: its document, or the table of gains, the results, and what to do next. */
#include "base/text.h"
#include "cli/print.h"
#include "cli/terminal.h"
#include "cli/tune/tune.h"
#include "report/gains.h"
#include "report/result_json.h"
#include "report/routines.h"
#include "report/tables.h"

typedef struct outcome {
    const sp_tuning *shown[STAGES * SP_PRECISIONS];
    size_t count;
    double estimated_s, load_ms[2];
    bool wrong, unsolved, saved;
} outcome;

static bool has_learnt(const struct tune_finding *found) {
    bool learnt = false;
    for (const sp_result *r = found->tuned.tuning.results.first; r; r = r->next)
        learnt |= r->kind == SP_SWEEP_RESULT && r->sweep.surface.learnt;
    return learnt && found->tuned.sections.count;
}

/* Of a first look and the same work in full, the one that is in force is shown. */
static bool is_shown(const tune_summary *s, tune_stage stage, uint32_t precision) {
    const tune_findings *f = s->findings;
    tune_stage full = s->options->for_calls ? FOR_DEVICE : AS_ASKED;
    bool replaced = has_learnt(&f->of[full][precision]),
         looked = has_learnt(&f->of[FIRST_LOOK][precision]);
    if (stage == FIRST_LOOK
            ? replaced
            : stage == full && looked && !replaced && !(stage == AS_ASKED && s->options->kernels))
        return false;
    return f->of[stage][precision].begun;
}

/* Of a precision's tables, the latest counts. That of a program is of its own calls alone. */
static outcome gather(const tune_summary *s, cJSON *rows) {
    static const tune_stage order[] = {AS_ASKED, FOR_DEVICE, FIRST_LOOK, HOPEFUL_KERNELS};
    outcome o = {0};
    for (uint32_t p = 0; p < SP_PRECISIONS; p++) {
        for (size_t i = 0; i < SP_COUNT(order); i++)
            if (is_shown(s, order[i], p))
                o.shown[o.count++] = &s->findings->of[order[i]][p].tuned.tuning;
        const sp_tuning *latest = NULL;
        for (tune_stage stage = 0; stage < STAGES; stage++) {
            const sp_tuning *t = &s->findings->of[stage][p].tuned.tuning;
            latest = t->listed && (stage == AS_ASKED || !s->options->for_calls) ? t : latest;
            o.wrong |= t->wrong;
            o.unsolved |= t->unsolved;
            o.saved |= t->saved;
            o.estimated_s += t->estimated_s;
            for (size_t side = 0; side < SP_COUNT(o.load_ms); side++)
                o.load_ms[side] += t->load_ms[side];
        }
        if (latest)
            sp_tuning_routines(latest, rows);
    }
    return o;
}

static void print_verified(const sp_tuning *result) {
    if (!result->verified || !result->verified_calls)
        return;
    printf("  Verified on %zu call%s of", result->verified_calls,
           sp_plural(result->verified_calls));
    sp_routine_set left = result->verified_routines;
    for (size_t routine = 0; left; routine++, left >>= 1)
        if (left & 1)
            printf(" %s%s", sp_routine_names[routine], left > 1 ? "," : "");
    puts(result->verified_exact ? ", among them the program's own, as it made them." : ".");
    if (result->unverified_calls)
        printf("  %zu more failed, as listed above.\n", result->unverified_calls);
}

/* For a program, the gain of each kernel and call would only distract from the program's own. */
static void print_briefly(const sp_tuning *result) {
    unsigned kernels = 0;
    char names[256];
    for (const sp_result *part = result->results.first; part; part = part->next)
        if (part->kind == SP_STEP_RESULT && part->step.winner_count &&
            !part->step.winners[0]->is_stock)
            kernels |= 1U << sp_kernel_index(sp_kernel_find(part->step.names.kernel));
    sp_kernels_format(kernels, names, sizeof names);
    printf("\nPrecision %s: %s%s.\n", sp_precision_names[result->precision],
           !result->profile ? "tuned the device for the program's routines, at all sizes"
           : kernels        ? "found better parameters for "
                            : "CLBlast's own kernel parameters stay",
           names);
    print_verified(result);
}

/* `gains` gets those of a result that was accepted. */
static void print_tuning(const sp_tuning *result, bool verbose, bool accepted, cJSON *gains) {
    cJSON *document = cJSON_CreateObject(), *results = cJSON_AddArrayToObject(document, "results"),
          *joint = cJSON_AddArrayToObject(document, "joint"), *item;
    sp_tuning_json(result, document);
    cJSON_ArrayForEach(item, results) print_result(item, verbose);
    cJSON_ArrayForEach(item, joint) print_joint(item);
    print_verified(result);
    if (result->applied && verbose)
        printf("  Tried out: with this T, CLBlast does switch at %u.\n", result->threshold);
    if (verbose)
        print_comparison(sp_json_get(document, "comparison"));
    if (accepted)
        sp_gains_json(document, gains);
    cJSON_Delete(document);
}

static void print_results(const tune_summary *s, const outcome *o) {
    const char *const *values = s->options->args->values;
    const cJSON *rows = sp_json_get(s->document, "routines"), *gain;
    bool verbose = values[OPT_VERBOSE] || values[OPT_DRY_RUN] || values[OPT_REPLAY];
    size_t widths[SP_TABLE_COLUMNS];
    if (rows) {
        sp_routines_write(&(sp_page){stdout, SP_PLAIN_TEXT, widths}, rows);
        if (!s->options->workload.count)
            puts("These are totals over calls that the tuning did not learn from.");
        tune_program_print(s->document);
    }
    cJSON *gains = cJSON_CreateArray();
    for (const sp_tuning *const *t = o->shown; t < o->shown + o->count; t++) {
        if (s->options->for_calls && !verbose && (*t)->verified)
            print_briefly(*t);
        else
            print_tuning(*t, verbose,
                         !rows && !(*t)->unsolved && ((*t)->verified || values[OPT_REPLAY]), gains);
    }
    if (sp_json_get(s->document, "files")->child || o->saved || gains->child)
        putchar('\n');
    cJSON_ArrayForEach(gain, gains)
        printf("%s: %.2fx as fast as %s\n", sp_json_text(gain, "label"),
               sp_json_number(gain, "speedup"), sp_json_text(gain, "over"));
    cJSON_Delete(gains);
}

static void print_ending(const tune_summary *s, const outcome *o) {
    const tune_options *t = s->options;
    const cJSON *files = sp_json_get(s->document, "files"), *file;
    if (o->estimated_s > 0)
        printf("\nIn all, with verifying: roughly %.0f %s from a cold kernel cache\n",
               o->estimated_s < 100 ? o->estimated_s : o->estimated_s / 60,
               o->estimated_s < 100 ? "s" : "min");
    cJSON_ArrayForEach(file, files) printf("Wrote %s\n", file->valuestring);
    double seconds = (sp_clock_ms() - s->started_ms) / 1e3;
    if (!o->saved) {
        if (s->device->pipeline.backend && !t->args->values[OPT_DRY_RUN])
            printf("Took %.0f s. No result was saved in the database.\n", seconds);
        return;
    }
    char next[SP_COMMAND_TEXT];
    program_command(t->args, "run",
                    t->profile.name && !*t->profile.program ? t->profile.name : NULL,
                    t->args->operand_count ? t->args->operands : NULL, next);
    terminal_print(t->profile.name ? "Saved in %s, as the profile %s" : "Saved in %s",
                   s->device->database, t->profile.name);
    printf("\nTook %.0f s.%s\n", seconds,
           t->args->values[OPT_VERBOSE] ? "" : " --verbose shows every timing.");
    sp_total sum = sp_routines_sum(sp_json_get(s->document, "routines"));
    if (t->for_calls && sum.stock_ms > 0 && sum.tuned_ms >= sum.stock_ms)
        puts("Nothing beat stock CLBlast on these calls, so the profile leaves them as they are.");
    else
        terminal_print("Next: %s%s\n", next,
                       t->args->operand_count ? "" : "   (speeds it up with no rebuild)");
}

static outcome fill_in(const tune_summary *s, sp_status status) {
    const tune_options *t = s->options;
    cJSON *rows = cJSON_AddArrayToObject(s->document, "routines");
    outcome o = gather(s, rows);
    for (size_t i = 0; i < o.count; i++)
        sp_tuning_json(o.shown[i], s->document);
    cJSON_AddBoolToObject(s->document, "saved", o.saved);
    if (t->profile.name)
        tune_program_conclude(t, &s->device->supervisor.info, o.load_ms, o.saved && status == SP_OK,
                              s->document);
    sp_routines_finish(rows, t->workload.count);
    if (cJSON_GetArraySize(rows) == 0)
        cJSON_DeleteItemFromObjectCaseSensitive(s->document, "routines");
    if (o.estimated_s > 0)
        sp_json_add_rounded(s->document, "estimated_s", o.estimated_s, 0);
    if (s->findings->out_of_time)
        cJSON_AddStringToObject(s->document, "unfinished", s->findings->unreached);
    return o;
}

sp_status tune_summarize(const tune_summary *s, sp_status status, sp_error *error) {
    outcome o = fill_in(s, status);
    if (!s->options->args->values[OPT_JSON]) {
        print_results(s, &o);
        print_ending(s, &o);
    } else if (status == SP_OK || status == SP_INTERRUPTED ||
               sp_json_get(s->document, "results")->child) {
        SP_TRY(sp_json_print(stdout, s->document, error));
    }
    fflush(stdout);
    if (s->findings->out_of_time)
        sp_note(&terminal,
                "The time limit was reached. Not finished: %s. The same command goes on from here.",
                s->findings->unreached);
    if (status == SP_OK && o.wrong)
        return sp_fail(error, SP_WRONG_RESULT,
                       "a path computed a wrong result, as named above; 'switchpoint validate' "
                       "shows how far the fault goes");
    if (status == SP_OK && o.unsolved)
        return sp_fail(error, SP_FAILED,
                       "no value avoids all the failures above and on record, so none was saved%s; "
                       "--fresh checks those on record again",
                       o.saved ? " beside the other results" : "");
    return status;
}
