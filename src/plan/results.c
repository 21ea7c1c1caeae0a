/* A step's outcome as JSON, as CSV and as sections of the database. */
#include "base/text.h"
#include "formats/csv.h"
#include "formats/json.h"
#include "plan/field.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *const fate_names[] = {"finished", "dropped", "won", "wrong", "failed"};

cJSON *sp_race_result(const sp_race *race, sp_job *job, size_t number) {
    const sp_step *step = race->step;
    cJSON *result =
        sp_job_result(job, "step", &(sp_problem){.precision = job->precision}, step->start.kernel);
    cJSON_AddNumberToObject(result, "step", (double)number);
    cJSON_AddStringToObject(result, "name", step->name);
    cJSON_AddStringToObject(result, "kernel", step->start.kernel);
    cJSON_AddStringToObject(result, "objective", step->by_gflops ? "gflops" : "time");
    cJSON_AddNumberToObject(result, "valid", (double)race->valid);
    cJSON_AddNumberToObject(result, "duplicates", (double)race->duplicates);
    cJSON_AddNumberToObject(result, "rejected", (double)race->rejected);
    cJSON_AddItemToObject(result, "reasons", cJSON_Duplicate(race->reasons, true));
    return result;
}

/* In the objective's unit. */
static double figure(const sp_race *race, const sp_entrant *entrant) {
    const sp_workload *problems = &race->step->problems;
    double score = sp_entrant_score(race, entrant), log_flops = 0, weights = 0;
    for (size_t p = 0; p < problems->count; p++) {
        log_flops +=
            (double)problems->calls[p].count * log(sp_problem_flops(&problems->calls[p].problem));
        weights += (double)problems->calls[p].count;
    }
    return race->step->by_gflops ? exp(log_flops / weights) / score / 1e6 : score;
}

static const sp_entrant *best_untouched(const sp_race *race) {
    const sp_entrant *best = NULL;
    for (const sp_entrant *e = race->entrants; e < race->entrants + race->count; e++)
        if (e->untouched &&
            sp_entrant_score(race, e) < (best ? sp_entrant_score(race, best) : HUGE_VAL))
            best = e;
    return best;
}

static void write_table(FILE *out, const sp_race *race) {
    const sp_workload *problems = &race->step->problems;
    fprintf(out, "candidate,outcome,%s", race->step->by_gflops ? "gflops" : "total_ms");
    for (size_t p = problems->count; p-- > 0;) {
        char label[SP_PROBLEM_TEXT];
        sp_problem_label(&problems->calls[p].problem, true, label);
        fprintf(out, ",%s ms", label);
    }
    fputs(",cause\n", out);
    for (const sp_entrant *e = race->entrants; e < race->entrants + race->count && e->series; e++) {
        char name[SP_SETTINGS_TEXT + 16];
        sp_text_format(name, sizeof name, "%s%s%s", e->untouched ? "untouched" : "",
                       e->untouched && *e->settings ? "; " : "", e->settings);
        sp_csv_write_text(out, name);
        fprintf(out, ",%s,", fate_names[e->fate]);
        if (!isinf(sp_entrant_score(race, e)))
            fprintf(out, "%.4f", figure(race, e));
        for (size_t p = problems->count; p-- > 0;) {
            fputc(',', out);
            if (sp_series_usable(&e->series[p]))
                fprintf(out, "%.4f", e->series[p].least);
        }
        fputc(',', out);
        sp_csv_write_text(out, e->cause ? e->cause : "");
        fputc('\n', out);
    }
}

static void add_table(const sp_race *race, sp_job *job, size_t number) {
    char name[160], *text;
    size_t size;
    sp_text_format(name, sizeof name, "step%zu_%s_%s", number, race->step->name,
                   sp_precision_names[job->precision]);
    for (char *c = name; *c; c++)
        if (!isalnum((unsigned char)*c) && *c != '-')
            *c = '_';
    sp_text_append(name, sizeof name, ".csv");
    FILE *out = open_memstream(&text, &size);
    if (!out)
        return;
    write_table(out, race);
    if (fclose(out) == 0)
        cJSON_AddStringToObject(job->files, name, text);
    free(text);
}

void sp_race_add_outcome(const sp_race *race, sp_job *job, size_t number, cJSON *result) {
    double counts[SP_COUNT(fate_names)] = {0};
    for (size_t i = 0; i < race->count; i++)
        counts[race->entrants[i].fate] += race->entrants[i].series != NULL;
    for (size_t fate = 0; fate < SP_COUNT(fate_names); fate++)
        cJSON_AddNumberToObject(result, fate_names[fate], counts[fate]);
    const sp_entrant *untouched = best_untouched(race);
    cJSON *winners = cJSON_AddArrayToObject(result, "winners");
    for (size_t w = 0; w < race->winner_count; w++) {
        const sp_entrant *winner = race->winners[w];
        sp_parameters parameters = sp_entrant_parameters(race, winner);
        cJSON *item = sp_json_append(winners),
              *values = cJSON_AddObjectToObject(item, "parameters");
        for (uint32_t i = 0; i < parameters.count; i++)
            cJSON_AddNumberToObject(values, parameters.names[i], parameters.values[i]);
        cJSON_AddBoolToObject(item, "untouched", winner->untouched);
        sp_json_add_rounded(item, race->step->by_gflops ? "gflops" : "ms", figure(race, winner), 4);
        if (untouched)
            sp_json_add_rounded(item, "speedup",
                                sp_entrant_score(race, untouched) / sp_entrant_score(race, winner),
                                4);
    }
    add_table(race, job, number);
}

/* On problem `p`, or with SP_ABSENT over all of them. */
static double time_of(const sp_race *race, const sp_entrant *entrant, size_t p) {
    if (p == SP_ABSENT)
        return sp_entrant_score(race, entrant);
    return entrant->series && entrant->fate <= SP_WON && sp_series_usable(&entrant->series[p])
               ? entrant->series[p].least
               : HUGE_VAL;
}

/* The rows from `best` up to `top` percent above it, and never slower than the library's own. */
static sp_status fill(sp_section *section, const sp_race *race, const sp_entrant *best, size_t p,
                      sp_error *error) {
    const sp_entrant *untouched = best_untouched(race);
    double least = time_of(race, best, p),
           most = fmin(least * (1 + race->step->top / 100),
                       untouched ? time_of(race, untouched, p) : HUGE_VAL);
    sp_parameters first = sp_entrant_parameters(race, best);
    if (p != SP_ABSENT && least > most)
        return SP_OK;
    SP_TRY(sp_section_add(section, &first, round(least * 1e6) / 1e6, error));
    for (const sp_entrant *e = race->entrants; e < race->entrants + race->count; e++) {
        double ms = time_of(race, e, p);
        if (e->untouched || ms < least || ms > most)
            continue;
        sp_parameters parameters = sp_entrant_parameters(race, e);
        SP_TRY(sp_section_add(section, &parameters, round(ms * 1e6) / 1e6, error));
    }
    return sp_section_dedupe(section, error);
}

static sp_status add_section(const sp_race *race, const sp_plan *plan, const sp_entrant *best,
                             size_t p, sp_job *job, sp_error *error) {
    const sp_step *step = race->step;
    sp_section section = sp_section_start(job->info, job->precision,
                                          step->known ? step->known->family : step->start.kernel,
                                          step->known ? step->known->tuned : step->start.kernel);
    sp_json_put_text(section.head, "arg_plan", "%s", plan->name);
    if (p == SP_ABSENT)
        sp_json_put_text(section.head, "arg_sizes", "all");
    for (sp_field field = SP_F_M; p != SP_ABSENT && field <= SP_F_K; field++)
        sp_json_put_text(section.head, (const char *[]){"arg_m", "arg_n", "arg_k"}[field - SP_F_M],
                         "%u", sp_problem_get(&step->problems.calls[p].problem, field));
    sp_status status = fill(&section, race, best, p, error);
    if (status == SP_OK && section.count)
        status = sp_db_add(&job->sections, &section, error);
    sp_section_free(&section);
    return status;
}

sp_status sp_race_sections(const sp_race *race, const sp_plan *plan, const sp_parameters *chosen,
                           sp_job *job, sp_error *error) {
    for (size_t w = 0; w < race->winner_count; w++) {
        sp_parameters parameters = sp_entrant_parameters(race, race->winners[w]);
        if (parameters.count != chosen->count ||
            memcmp(parameters.values, chosen->values, chosen->count * sizeof(uint32_t)) != 0)
            continue;
        SP_TRY(add_section(race, plan, race->winners[w], SP_ABSENT, job, error));
        break;
    }
    for (size_t p = 0; p < race->step->problems.count; p++) {
        const sp_entrant *best = NULL;
        for (const sp_entrant *e = race->entrants; e < race->entrants + race->count; e++)
            if (!e->untouched && time_of(race, e, p) < (best ? time_of(race, best, p) : HUGE_VAL))
                best = e;
        if (best)
            SP_TRY(add_section(race, plan, best, p, job, error));
    }
    return SP_OK;
}
