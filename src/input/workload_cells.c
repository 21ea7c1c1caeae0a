#include "input/workload_cells.h"

#include "base/formats/csv_header.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

const sp_csv_column sp_workload_columns[SP_COLUMNS + 1] = {
    {"m", "dimm mdim sizem msize argm gemmm", NULL},
    {"n", "dimn ndim sizen nsize argn gemmn", NULL},
    {"k", "dimk kdim sizek ksize argk gemmk", NULL},
    {"count", "callcount numcalls ncalls",
     "calls counts occurrences invocations frequency freq repeats repetitions"},
    {"routine", NULL, "function func op operation kernel type"},
    {"precision", "dtype datatype elementtype",
     "prec type format atype typea adtype dtypea adatatype inputtype inputdtype indtype"},
    {"layout", "storageorder memorylayout matrixlayout", "order ordering major storage format"},
    {"transa",
     "atranspose transposea atransposed transposeda atrans atransp transpa istransa tra opa aop "
     "ta at",
     "a"},
    {"transb",
     "btranspose transposeb btransposed transposedb btrans btransp transpb istransb trb opb bop "
     "tb bt",
     "b"},
    {"batch", "batchcount batchnum numbatches nbatches numbatch nbatch batchcnt batches batchsize",
     "b bs bsz batchdim"},
    {"side", NULL, NULL},
    {"uplo", "triangle", NULL},
    {"diag", "diagonal", NULL},
    {"beta", NULL, NULL},
    {"has_offsets", "hasoffsets", NULL},
    {"padded_ld", "paddedld", NULL},
    {"recorded_program", "recordedprogram", NULL},
    {"recorded_fingerprint", NULL, NULL},
    {"transposes", "transab", "trans transpose transposed op ops mode type format"},
    {"incx", NULL, NULL},
    {"ku", NULL, NULL},
    {NULL, NULL, NULL}};

const sp_field sp_workload_fields[SP_COLUMNS] = {
    SP_F_M,      SP_F_N,      SP_F_K,     SP_FIELDS, SP_F_ROUTINE, SP_F_PRECISION, SP_F_LAYOUT,
    SP_F_TRANSA, SP_F_TRANSB, SP_F_BATCH, SP_F_SIDE, SP_F_UPLO,    SP_F_DIAG,      SP_FIELDS,
    SP_FIELDS,   SP_FIELDS,   SP_FIELDS,  SP_FIELDS, SP_FIELDS,    SP_FIELDS,      SP_FIELDS};

/* The spellings that a workload takes beyond those of the options. NumPy's complex64 is a pair of
 * floats. */
static const struct {
    sp_field field;
    uint32_t value;
    const char *keys;
} spellings[] = {
    {SP_F_PRECISION, SP_HALF, "h half fp16 f16 float16 f16r r16f 16bit 16half"},
    {SP_F_PRECISION, SP_SINGLE, "s sp single float fp32 f32 float32 f32r r32f 32bit 32single"},
    {SP_F_PRECISION, SP_DOUBLE, "d dp double fp64 f64 float64 f64r r64f 64bit 64double"},
    {SP_F_PRECISION, SP_COMPLEX_SINGLE,
     "c complex64 complexsingle singlecomplex complexfloat cfloat cf32 f32c c32f "
     "3232complexsingle"},
    {SP_F_PRECISION, SP_COMPLEX_DOUBLE,
     "z complex128 complexdouble doublecomplex cdouble cf64 f64c c64f 6464complexdouble"},
    {SP_F_LAYOUT, SP_ROW_MAJOR, "rowmajor layoutrowmajor 101rowmajor"},
    {SP_F_LAYOUT, SP_COLUMN_MAJOR, "colmajor columnmajor layoutcolmajor 102colmajor f fortran"},
    {SP_F_TRANSA, SP_PLAIN,
     "f none normal regular notrans nontrans notranspose nontransposed nottransposed transposeno "
     "opn 111regular"},
    {SP_F_TRANSA, SP_TRANSPOSED, "y trans transpose transposed transposeyes opt 112transposed"},
    {SP_F_TRANSA, SP_CONJUGATED,
     "h conj conjtrans conjugatetranspose transposeconjugate opc 113conjugate"},
    {SP_F_ROUTINE, SP_GEMM_BATCHED, "gemmbatched batchedgemm"},
    {SP_F_ROUTINE, SP_GEMM_STRIDED, "gemmstridedbatched stridedbatchedgemm"},
};

static const char FOREIGN_TYPES[] =
    "bf16 bfloat16 bf16r r16bf tf32 fp8 f8 float8 bf8 e4m3 e5m2 fp8e4m3 fp8e5m2 float8e4m3fn "
    "float8e5m2 fp4 int4 int8 uint8 i8 u8 s8 i8r r8i int16 int32 i32 i32r int64";

/* The key of "torch.float32" is float32, and that of CblasNoTrans is notrans. */
static void value_key(const char *text, char key[SP_CELL_SIZE]) {
    static const char *const prefixes[] = {"torch",   "numpy",  "np",  "cblas",
                                           "clblast", "cublas", "cuda"};
    sp_cell_key(text, key);
    for (size_t i = 0; i < SP_COUNT(prefixes); i++) {
        size_t length = strlen(prefixes[i]);
        if (strncmp(key, prefixes[i], length) == 0)
            memmove(key, key + length, strlen(key + length) + 1);
    }
}

static bool set_word(sp_problem *problem, sp_field field, const char *text) {
    int own = sp_words_find(sp_field_words[field], text);
    if (own >= 0) {
        sp_problem_set(problem, field, (uint32_t)own);
        return true;
    }
    char key[SP_CELL_SIZE];
    value_key(text, key);
    for (size_t i = 0; i < SP_COUNT(spellings); i++) {
        if (sp_field_words[spellings[i].field] == sp_field_words[field] &&
            sp_key_rank(spellings[i].keys, key) >= 0) {
            sp_problem_set(problem, field, spellings[i].value);
            return true;
        }
    }
    return sp_problem_parse_field(problem, field, text, NULL) == SP_OK;
}

static bool is_foreign_type(const char *text) {
    char key[SP_CELL_SIZE];
    value_key(text, key);
    return sp_key_rank(FOREIGN_TYPES, key) >= 0;
}

/* BLAS puts the precision's letter before the routine, as in dgemm. */
static bool set_typed_routine(sp_problem *problem, const char *text) {
    char key[SP_CELL_SIZE];
    sp_problem typed = *problem;
    value_key(text, key);
    if (!*key || !set_word(&typed, SP_F_PRECISION, (char[]){*key, '\0'}) ||
        !set_word(&typed, SP_F_ROUTINE, key + 1))
        return false;
    *problem = typed;
    return true;
}

static bool set_both_transposes(sp_problem *problem, const char *text) {
    char key[SP_CELL_SIZE];
    sp_cell_key(text, key);
    return strlen(key) == 2 && strspn(key, "ntc") == 2 &&
           set_word(problem, SP_F_TRANSA, (char[]){*key, '\0'}) &&
           set_word(problem, SP_F_TRANSB, key + 1);
}

/* CLBlast's clients print 2048 as 2K, and 1048576 as 1M. */
static sp_status parse_number(sp_numbers *numbers, size_t column, const char *text, double *value,
                              sp_error *error) {
    const char *name = sp_workload_columns[column].name;
    char *unit;
    double digits = (double)strtoull(text, &unit, 10);
    if (*text >= '1' && *text <= '9' && column != SP_COLUMN_COUNT &&
        (strcmp(unit, "K") == 0 || strcmp(unit, "M") == 0)) {
        *value = digits * (*unit == 'K' ? 1024 : 1024 * 1024);
        return SP_OK;
    }
    if (*unit && sp_cell_is_numeric(text) && strchr("kKM", unit[strlen(unit) - 1]))
        return sp_fail(error, SP_BAD_INPUT,
                       "%s '%s' is ambiguous, since it could count in 1000s or in 1024s; write it "
                       "in full",
                       name, text);
    return sp_number_whole(numbers, name, text, 1, value, error);
}

static sp_status parse_word(sp_numbers *numbers, size_t column, const char *text,
                            sp_workload_row *row, sp_error *error) {
    sp_problem *problem = &row->problem;
    sp_field field = sp_workload_fields[column];
    char code[SP_CELL_SIZE];
    /* A spreadsheet or a data frame writes the code 32 as 32.0. */
    if (sp_cell_is_numeric(text) && !sp_cell_is_digits(text)) {
        double value;
        SP_TRY(sp_number_whole(numbers, sp_field_names[field], text, 0, &value, error));
        sp_text_format(code, sizeof code, "%.15g", value);
        text = code;
    } else if (column == SP_COLUMN_PRECISION && is_foreign_type(text)) {
        row->foreign_type = text;
        return SP_OK;
    }
    /* Tables of neural networks often call the two transposes the layout. */
    if (set_word(problem, field, text) ||
        (column == SP_COLUMN_ROUTINE && set_typed_routine(problem, text)) ||
        (column == SP_COLUMN_LAYOUT && set_both_transposes(problem, text)))
        return SP_OK;
    return sp_problem_parse_field(problem, field, text, error);
}

/* Only a beta of 0 matters, however it is written: CLBlast's clients print "0.00+0.00i". */
static sp_status parse_trait(size_t column, const char *text, sp_problem *problem,
                             sp_error *error) {
    char key[SP_CELL_SIZE];
    sp_cell_key(text, key);
    bool zero = *key == '0' && !key[strspn(key, "0eij")],
         has = column == SP_COLUMN_BETA ? zero : sp_key_rank("yes y true t 1 10", key) >= 0;
    if (column != SP_COLUMN_BETA && !has && !zero && sp_key_rank("no n false f", key) < 0)
        return sp_fail(error, SP_BAD_INPUT, "%s is '%.40s'; use yes or no",
                       sp_workload_columns[column].name, text);
    if (has)
        sp_problem_set_traits(problem,
                              sp_problem_traits(problem) | 1U << (column - SP_COLUMN_BETA));
    return SP_OK;
}

static bool holds_number(size_t column) {
    return column <= SP_COLUMN_COUNT || column == SP_COLUMN_BATCH;
}

static sp_status parse_cell(sp_numbers *numbers, size_t column, const char *text,
                            sp_workload_row *row, sp_error *error) {
    if (column == SP_COLUMN_PROGRAM || column == SP_COLUMN_FINGERPRINT ||
        column > SP_COLUMN_TRANSPOSES)
        return SP_OK;
    if (holds_number(column))
        return parse_number(numbers, column, text, &row->numbers[column], error);
    if (column >= SP_COLUMN_BETA && column <= SP_COLUMN_PADDED)
        return parse_trait(column, text, &row->problem, error);
    if (column != SP_COLUMN_TRANSPOSES)
        return parse_word(numbers, column, text, row, error);
    return set_both_transposes(&row->problem, text)
               ? SP_OK
               : sp_fail(error, SP_BAD_INPUT,
                         "transposes '%s' is not two of the letters N, T and C, such as TN", text);
}

/* Two columns can give the same field, as dgemm and a precision do. */
static sp_status check_agreement(const sp_csv_row *cells, const sp_problem *problem,
                                 sp_error *error) {
    static const size_t givers[] = {SP_COLUMN_ROUTINE, SP_COLUMN_LAYOUT, SP_COLUMN_TRANSA,
                                    SP_COLUMN_TRANSB};
    for (size_t i = 0; i < SP_COUNT(givers); i++) {
        const char *text = cells->cells[givers[i]];
        if (!text || !*text)
            continue;
        sp_workload_row again = {.problem = *problem};
        SP_TRY(parse_word(cells->numbers, givers[i], text, &again, error));
        if (memcmp(&again.problem, problem, sizeof *problem) != 0)
            return sp_fail(error, SP_BAD_INPUT,
                           "%s '%s' contradicts another cell of the row; correct one of them",
                           sp_workload_columns[givers[i]].name, text);
    }
    return SP_OK;
}

static bool has(const sp_csv_row *cells, size_t column) {
    return cells->cells[column] && *cells->cells[column];
}

/* A row may have just the sizes that BLAS gives its routine. There n is the order of a square
 * matrix, and GEMV has m and n before the transpose. */
static sp_status complete_sizes(const sp_csv_row *cells, sp_workload_row *row, sp_error *error) {
    sp_problem *problem = &row->problem;
    double *sizes = row->numbers;
    if (has(cells, SP_COLUMN_BAND))
        return sp_fail(error, SP_BAD_INPUT,
                       "a banded routine is not tuned, and stays on stock CLBlast");
    bool lacks_k = !has(cells, SP_COLUMN_K);
    if (lacks_k && has(cells, SP_COLUMN_INCREMENT) && has(cells, SP_COLUMN_TRANSA) &&
        has(cells, SP_COLUMN_M) && !has(cells, SP_COLUMN_ROUTINE))
        problem->routine = SP_GEMV_ROUTINE;
    if (lacks_k && problem->routine == SP_GEMV_ROUTINE && has(cells, SP_COLUMN_M)) {
        bool plain = problem->transa == SP_PLAIN;
        sizes[SP_COLUMN_K] = sizes[plain ? SP_COLUMN_N : SP_COLUMN_M];
        sizes[SP_COLUMN_M] = sizes[plain ? SP_COLUMN_M : SP_COLUMN_N];
    } else if (!has(cells, SP_COLUMN_M) && !sp_problem_uses(problem, SP_F_N)) {
        sizes[SP_COLUMN_M] = sizes[SP_COLUMN_N];
    }
    for (size_t i = SP_COLUMN_M; i <= SP_COLUMN_K; i++) {
        if (sizes[i] > 0 || !sp_problem_uses(problem, sp_workload_fields[i]))
            continue;
        if (cells->cells[i])
            return parse_number(cells->numbers, i, "", &sizes[i], error);
        return sp_fail(error, SP_BAD_INPUT, "the header has no column %s, which %s needs%s",
                       sp_workload_columns[i].name, sp_routine_names[problem->routine],
                       has(cells, SP_COLUMN_ROUTINE)
                           ? ""
                           : "; --routine or a column of that name gives another routine");
    }
    return SP_OK;
}

sp_status sp_workload_row_parse(const sp_csv_row *cells, const sp_problem *pattern,
                                sp_workload_row *row, sp_error *error) {
    *row = (sp_workload_row){.problem = *pattern};
    row->numbers[SP_COLUMN_COUNT] = 1;
    row->numbers[SP_COLUMN_BATCH] = pattern->batch ? pattern->batch : 1;
    for (size_t i = 0; i < SP_COLUMNS; i++)
        if (has(cells, i))
            SP_TRY(parse_cell(cells->numbers, i, cells->cells[i], row, error));
    SP_TRY(check_agreement(cells, &row->problem, error));
    return complete_sizes(cells, row, error);
}

bool sp_workload_cell_fits(size_t column, const char *text) {
    bool numeric = sp_cell_is_numeric(text);
    /* A badly written number still marks its column, so that it is refused and not ignored. */
    if (holds_number(column))
        return numeric && strcmp(text, "0") != 0;
    /* A trait's column is recognised by its name alone, and never by its values. */
    if (column >= SP_COLUMN_BETA && column != SP_COLUMN_TRANSPOSES)
        return false;
    /* A number under "B" is a batch, even if it is 1. */
    if (numeric && (column == SP_COLUMN_TRANSA || column == SP_COLUMN_TRANSB))
        return false;
    /* An order "C" is row-major to NumPy, and column-major to BLAS. */
    if (column == SP_COLUMN_LAYOUT && (strcmp(text, "C") == 0 || strcmp(text, "c") == 0))
        return false;
    sp_workload_row row = {0};
    if (column == SP_COLUMN_LAYOUT && set_both_transposes(&row.problem, text))
        return false;
    return parse_cell(&(sp_numbers){0}, column, text, &row, NULL) == SP_OK;
}
