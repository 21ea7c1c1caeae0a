#include "input/workload_csv.h"

#include "base/formats/colour.h"
#include "base/formats/csv.h"
#include "base/text.h"
#include "input/workload_cells.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double MOST_CALLS = 1e12;

typedef struct reading {
    sp_problem pattern;
    sp_workload *workload;
    bool lost_note, visited;
} reading;

/* The problem with each of its numbers cut to the limit. */
static sp_problem limited_problem(const sp_workload_row *row) {
    static const size_t columns[] = {SP_COLUMN_M, SP_COLUMN_N, SP_COLUMN_K, SP_COLUMN_BATCH};
    sp_problem problem = row->problem;
    for (size_t i = 0; i < SP_COUNT(columns); i++)
        sp_problem_set(&problem, sp_workload_fields[columns[i]],
                       (uint32_t)fmin(row->numbers[columns[i]], SP_DIMENSION_MAX));
    /* A batch of plain GEMMs is a batched call. */
    if (problem.batch > 1 && problem.routine == SP_GEMM)
        problem.routine = SP_GEMM_STRIDED;
    sp_problem_normalize(&problem);
    return problem;
}

/* Returns false if there is no reason to leave the row out. */
static bool find_omission(const sp_workload_row *row, const sp_problem *problem,
                          sp_omission *omission) {
    const double *numbers = row->numbers;
    double excess = 1;
    *omission->reason = '\0';
    for (size_t i = 0; i < SP_COLUMNS; i++) {
        bool is_count = i == SP_COLUMN_COUNT;
        double most = is_count ? MOST_CALLS : SP_DIMENSION_MAX;
        if (numbers[i] <= most || (!is_count && !sp_problem_uses(problem, sp_workload_fields[i])))
            continue;
        excess *= numbers[i] / most;
        sp_text_format(omission->reason, sizeof omission->reason,
                       "%s %.15g is too large: the limit is %.0f", sp_workload_columns[i].name,
                       numbers[i], most);
    }
    if (row->foreign_type)
        sp_text_format(omission->reason, sizeof omission->reason,
                       "CLBlast has no precision '%s'; it has 16, 32, 64, 3232 and 6464",
                       row->foreign_type);
    if (!*omission->reason)
        return false;
    omission->precision = row->foreign_type ? SP_PRECISIONS : problem->precision;
    /* The bound keeps the sum over any number of rows finite. */
    omission->flops = fmin(
        sp_problem_flops(problem) * fmin(numbers[SP_COLUMN_COUNT], MOST_CALLS) * excess, 1e100);
    sp_text_format(omission->label, sizeof omission->label, "%s %.15gx%.15gx%.15g",
                   sp_routine_names[problem->routine], numbers[SP_COLUMN_M], numbers[SP_COLUMN_N],
                   numbers[SP_COLUMN_K]);
    return true;
}

static sp_status take_program(const sp_csv_row *cells, sp_workload *workload, sp_error *error) {
    const char *identity = cells->cells[SP_COLUMN_PROGRAM],
               *fingerprint = cells->cells[SP_COLUMN_FINGERPRINT];
    if (!identity || !*identity || workload->program)
        return SP_OK;
    sp_program *program = workload->program = calloc(1, sizeof *program);
    if (!program)
        return sp_fail_memory(error);
    sp_text_copy(program->identity, sizeof program->identity, identity);
    sp_text_copy(program->fingerprint, sizeof program->fingerprint, fingerprint ? fingerprint : "");
    return SP_OK;
}

static sp_status add_row(void *context, const sp_csv_row *cells, sp_error *error) {
    reading *r = context;
    sp_workload_row row;
    r->visited = true;
    SP_TRY(sp_workload_row_parse(cells, &r->pattern, &row, error));
    sp_problem problem = limited_problem(&row);
    if (!sp_problem_exists(&problem))
        return sp_fail(error, SP_BAD_INPUT, "CLBlast has no %s in precision %s",
                       sp_routine_names[problem.routine], sp_precision_names[problem.precision]);
    SP_TRY(take_program(cells, r->workload, error));
    sp_omission omission = {.line = cells->numbers->line};
    if (find_omission(&row, &problem, &omission))
        return sp_workload_omit(r->workload, &omission, error);
    return sp_workload_add(r->workload, &problem, (uint64_t)row.numbers[SP_COLUMN_COUNT], error);
}

/* CLBlast's clients have no column for the precision. They list it among their options, above the
 * table, as "-precision 64 (double)". */
static void read_title(void *context, const char *text) {
    static const char option[] = "-precision ";
    if (strncmp(text, option, strlen(option)) != 0)
        return;
    long code = strtol(text + strlen(option), NULL, 10);
    int precision = sp_precision_find(code > 0 && code < INT32_MAX ? (int)code : 0);
    if (precision >= 0)
        ((reading *)context)->pattern.precision = (uint32_t)precision;
}

static void keep_note(void *context, const char *text) {
    reading *r = context;
    r->lost_note |= sp_workload_note(r->workload, text, NULL) != SP_OK;
}

/* The library whose log the text is, or NULL. */
static const char *logging_library(const char *text) {
    static const char *const marks[][2] = {{"rocblas", "rocBLAS"},       {"hipblas", "hipBLAS"},
                                           {"cublas", "cuBLAS"},         {"cuBLAS", "cuBLAS"},
                                           {"onednn_verbose", "oneDNN"}, {"dnnl_verbose", "oneDNN"},
                                           {"MKL_VERBOSE", "MKL"}};
    for (size_t i = 0; i < SP_COUNT(marks); i++)
        if (strstr(text, marks[i][0]))
            return marks[i][1];
    return NULL;
}

/* CUTLASS's profiler writes a table with m, n and k. Its types and layouts, as in "f64:column", are
 * in columns that would be ignored. */
static bool is_cutlass_profile(const char *text) {
    for (const char *at = text + (*text != '\0'); (at = strchr(at, ':')); at++)
        if (isdigit((unsigned char)at[-1]) &&
            (sp_starts_with(at, ":column") || sp_starts_with(at, ":row")))
            return true;
    return false;
}

/* Some routines have no k, or neither m nor k. A header without them is looked for only if there is
 * no fuller one. */
static sp_status parse_table(const char *text, sp_csv_reader *reader, sp_error *error) {
    static const unsigned absent[] = {1U << SP_COLUMN_K, 1U << SP_COLUMN_M,
                                      1U << SP_COLUMN_M | 1U << SP_COLUMN_K};
    const reading *r = reader->context;
    sp_status status = sp_csv_parse(text, reader, error);
    for (size_t i = 0; i < SP_COUNT(absent) && reader->lacks_column && !r->visited; i++) {
        sp_csv_reader lenient = *reader;
        sp_error cause;
        lenient.excused = absent[i];
        sp_status outcome = sp_csv_parse(text, &lenient, &cause);
        if (r->visited)
            status = outcome == SP_OK ? SP_OK : sp_fail(error, outcome, "%s", cause.message);
    }
    return status;
}

static sp_status parse_plain(const char *text, reading *r, sp_error *error) {
    sp_csv_reader reader = {.columns = sp_workload_columns,
                            .required = SP_COLUMN_K + 1,
                            .path_column = SP_COLUMN_PROGRAM,
                            .visit = add_row,
                            .fits = sp_workload_cell_fits,
                            .title = read_title,
                            .context = r,
                            .listener = &(sp_listener){.note = keep_note, .context = r}};
    bool cutlass = is_cutlass_profile(text);
    sp_status status = cutlass ? SP_OK : parse_table(text, &reader, error);
    const char *library = cutlass                              ? "CUTLASS"
                          : reader.headless && status != SP_OK ? logging_library(text)
                                                               : NULL;
    if (library)
        return sp_fail(error, SP_BAD_INPUT,
                       "this looks like a log of %s, which is not read. 'switchpoint record -- "
                       "PROGRAM' writes the workload of a program that calls CLBlast. Or write a "
                       "table with the columns m,n,k and optionally "
                       "count,routine,precision,layout,transa,transb,batch",
                       library);
    SP_TRY(status);
    if (r->lost_note)
        return sp_fail_memory(error);
    if (r->workload->count)
        return SP_OK;
    const sp_omission *first = r->workload->left_out.named;
    if (first)
        return sp_fail(error, SP_BAD_INPUT, "line %zu: %s; no row is left to tune", first->line,
                       first->reason);
    return sp_fail(error, SP_BAD_INPUT, "the workload has a header and no rows");
}

sp_status sp_workload_parse(const char *text, const sp_problem *pattern, sp_workload *workload,
                            sp_error *error) {
    char *plain = sp_without_colour(text);
    if (!plain)
        return sp_fail_memory(error);
    sp_status status = parse_plain(plain, &(reading){*pattern, workload, false, false}, error);
    free(plain);
    return status;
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
    for (size_t i = 0; i <= SP_COLUMN_FINGERPRINT; i++)
        fprintf(out, "%s%c", sp_workload_columns[i].name, i < SP_COLUMN_FINGERPRINT ? ',' : '\n');
    for (size_t row = 0; row < workload->count; row++) {
        const sp_call *call = &workload->calls[row];
        for (size_t i = 0; i <= SP_COLUMN_DIAG; i++) {
            sp_field field = sp_workload_fields[i];
            if (i == SP_COLUMN_COUNT)
                fprintf(out, "%" PRIu64, call->count);
            else if (sp_field_words[field])
                fputs(sp_field_words[field][sp_problem_get(&call->problem, field)], out);
            else
                fprintf(out, "%u", sp_problem_get(&call->problem, field));
            fputc(',', out);
        }
        unsigned traits = sp_problem_traits(&call->problem);
        fprintf(out, "%d,%s,%s,", !(traits & SP_BETA_ZERO), traits & SP_HAS_OFFSETS ? "yes" : "no",
                traits & SP_PADDED_LD ? "yes" : "no");
        const sp_program *program = row == 0 ? workload->program : NULL;
        if (program)
            sp_csv_write_text(out, program->identity);
        fprintf(out, ",%s\n", program ? program->fingerprint : "");
    }
}
