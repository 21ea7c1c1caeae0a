#include "formats/workload_csv.h"

#include "formats/csv.h"

#include <inttypes.h>
#include <stdlib.h>

enum { COUNT_COLUMN = 3 };
static const char *const columns[] = {"m",         "n",      "k",      "count",  "routine",
                                      "precision", "layout", "transa", "transb", "batch",
                                      "side",      "uplo",   "diag",   NULL};
static const sp_field fields[] = {
    SP_F_M,      SP_F_N,      SP_F_K,     SP_FIELDS, SP_F_ROUTINE, SP_F_PRECISION, SP_F_LAYOUT,
    SP_F_TRANSA, SP_F_TRANSB, SP_F_BATCH, SP_F_SIDE, SP_F_UPLO,    SP_F_DIAG};

typedef struct reading {
    const sp_problem *pattern;
    sp_workload *workload;
} reading;

static sp_status add_row(void *context, const sp_csv_row *row, sp_error *error) {
    reading *r = context;
    sp_problem problem = *r->pattern;
    uint64_t count = 1, number;
    for (size_t i = 0; columns[i]; i++) {
        if (i >= COUNT_COLUMN && (!row->cells[i] || !*row->cells[i]))
            continue;
        if (i == COUNT_COLUMN) {
            SP_TRY(sp_csv_whole(row, i, UINT64_C(1000000000000), &count, error));
        } else if (sp_field_words[fields[i]]) {
            SP_TRY(sp_problem_parse_field(&problem, fields[i], row->cells[i], error));
        } else {
            SP_TRY(sp_csv_whole(row, i, SP_DIMENSION_MAX, &number, error));
            sp_problem_set(&problem, fields[i], (uint32_t)number);
        }
    }
    if (!sp_routines[problem.routine].switches || !sp_problem_exists(&problem))
        return sp_fail(error, SP_BAD_INPUT, "CLBlast has no %s in precision %s that switches paths",
                       sp_routine_names[problem.routine], sp_precision_names[problem.precision]);
    /* A batch of plain GEMMs is a batched call. */
    if (problem.batch > 1 && problem.routine == SP_GEMM)
        problem.routine = SP_GEMM_STRIDED;
    sp_problem_normalize(&problem);
    return sp_workload_add(r->workload, &problem, count, error);
}

sp_status sp_workload_parse(const char *text, const sp_problem *pattern, sp_workload *workload,
                            sp_error *error) {
    reading r = {pattern, workload};
    SP_TRY(sp_csv_parse(text, &(sp_csv_reader){columns, 3, add_row, &r}, error));
    return workload->count ? SP_OK
                           : sp_fail(error, SP_BAD_INPUT, "the workload has a header and no rows");
}

sp_status sp_workload_read(const char *path, const sp_problem *pattern, sp_workload *workload,
                           sp_error *error) {
    char *text;
    SP_TRY(sp_file_read(path, SP_MEGABYTES(SP_CSV_MEGABYTES), &text, error));
    sp_status status = sp_workload_parse(text, pattern, workload, error);
    free(text);
    if (status != SP_OK)
        sp_error_prefix(error, "%s", path);
    return status;
}

void sp_workload_write(FILE *out, const sp_workload *workload) {
    for (size_t i = 0; columns[i]; i++)
        fprintf(out, "%s%c", columns[i], columns[i + 1] ? ',' : '\n');
    for (size_t row = 0; row < workload->count; row++) {
        const sp_call *call = &workload->calls[row];
        for (size_t i = 0; columns[i]; i++) {
            if (i == COUNT_COLUMN)
                fprintf(out, "%" PRIu64, call->count);
            else if (sp_field_words[fields[i]])
                fputs(sp_field_words[fields[i]][sp_problem_get(&call->problem, fields[i])], out);
            else
                fprintf(out, "%u", sp_problem_get(&call->problem, fields[i]));
            fputc(columns[i + 1] ? ',' : '\n', out);
        }
    }
}
