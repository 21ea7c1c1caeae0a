/* Problems as text: in options, files, the store and messages. */
#include "base/text.h"
#include "blas/problem.h"

#include <string.h>
#include <strings.h>

static const char *const layouts[] = {"row", "col", NULL};
static const char *const transposes[] = {"N", "T", "C", NULL};
static const char *const sides[] = {"left", "right", NULL};
static const char *const triangles[] = {"upper", "lower", NULL};
static const char *const diagonals[] = {"non-unit", "unit", NULL};
static const char *const scalars[] = {"1", "0", "other", "2", NULL};
static const char *const inputs[] = {"none", "a", "b", "ab", NULL};
static const char *const values[] = {"random", "equal", "nan", NULL};
static const char *const answers[] = {"no", "yes", NULL};

const char *const sp_field_names[SP_FIELDS + 1] = {
    "routine",  "precision", "m",        "n",        "k",        "batch", "layout", "transa",
    "transb",   "side",      "uplo",     "diag",     "alpha",    "beta",  "offset", "pad",
    "guard",    "seed",      "a_offset", "b_offset", "c_offset", "a_pad", "b_pad",  "c_pad",
    "a_stride", "b_stride",  "c_stride", "repeated", "values",   NULL};

const char *const *const sp_field_words[SP_FIELDS] = {
    [SP_F_ROUTINE] = sp_routine_names,
    [SP_F_PRECISION] = sp_precision_names,
    [SP_F_LAYOUT] = layouts,
    [SP_F_TRANSA] = transposes,
    [SP_F_TRANSB] = transposes,
    [SP_F_SIDE] = sides,
    [SP_F_UPLO] = triangles,
    [SP_F_DIAG] = diagonals,
    [SP_F_ALPHA] = scalars,
    [SP_F_BETA] = scalars,
    [SP_F_GUARD] = answers,
    [SP_F_REPEATED] = inputs,
    [SP_F_VALUES] = values,
};

/* Other spellings, from BLAS, CLBlast's tools and spreadsheets. */
static const struct {
    const char *const *words;
    const char *const spellings[8];
    uint32_t value;
} aliases[] = {
    {sp_precision_names, {"half", "fp16", "f16", "float16"}, SP_HALF},
    {sp_precision_names, {"single", "float", "fp32", "f32", "float32"}, SP_SINGLE},
    {sp_precision_names, {"double", "fp64", "f64", "float64"}, SP_DOUBLE},
    {sp_precision_names,
     {"complex-single", "single-complex", "complex-float", "complex64"},
     SP_COMPLEX_SINGLE},
    {sp_precision_names, {"complex-double", "double-complex", "complex128"}, SP_COMPLEX_DOUBLE},
    {layouts, {"r", "row-major", "rowmajor", "101"}, SP_ROW_MAJOR},
    {layouts, {"c", "column", "col-major", "colmajor", "column-major", "102"}, SP_COLUMN_MAJOR},
    {transposes, {"no", "false", "0", "111"}, SP_PLAIN},
    {transposes, {"yes", "true", "1", "112"}, SP_TRANSPOSED},
    {transposes, {"conjugate", "113"}, SP_CONJUGATED},
    {sides, {"l", "141"}, SP_LEFT},
    {sides, {"r", "142"}, SP_RIGHT},
    {triangles, {"u", "121"}, SP_UPPER},
    {triangles, {"l", "122"}, SP_LOWER},
    {diagonals, {"n", "nonunit", "131"}, SP_NON_UNIT},
    {diagonals, {"u", "132"}, SP_UNIT},
};

static void append_field(const sp_problem *problem, sp_field field, const char *before,
                         char *text) {
    uint32_t value = sp_problem_get(problem, field);
    sp_text_append(text, SP_PROBLEM_TEXT, "%s%s=", before, sp_field_names[field]);
    if (sp_field_words[field])
        sp_text_append(text, SP_PROBLEM_TEXT, "%s", sp_field_words[field][value]);
    else
        sp_text_append(text, SP_PROBLEM_TEXT, "%u", value);
}

static bool is_default(const sp_problem *problem, sp_field field) {
    return sp_problem_get(problem, field) <= (field == SP_F_BATCH ? 1U : 0U);
}

void sp_problem_format(const sp_problem *problem, char text[SP_PROBLEM_TEXT]) {
    text[0] = '\0';
    for (sp_field field = 0; field < SP_FIELDS; field++)
        if (field <= SP_F_PRECISION || !is_default(problem, field))
            append_field(problem, field, field ? "," : "", text);
}

void sp_problem_label(const sp_problem *problem, bool shape, char text[SP_PROBLEM_TEXT]) {
    sp_text_format(text, SP_PROBLEM_TEXT, "%s %s", sp_routine_names[problem->routine],
                   sp_precision_names[problem->precision]);
    for (sp_field field = SP_F_BATCH; field <= SP_F_DIAG; field++)
        if (!is_default(problem, field))
            append_field(problem, field, " ", text);
    if (shape)
        sp_text_append(text, SP_PROBLEM_TEXT, " %ux%ux%u", problem->m, problem->n, problem->k);
}

sp_status sp_problem_parse_field(sp_problem *problem, sp_field field, const char *text,
                                 sp_error *error) {
    const char *const *words = sp_field_words[field];
    for (size_t i = 0; i < SP_COUNT(aliases); i++)
        if (words && aliases[i].words == words && sp_words_find(aliases[i].spellings, text) >= 0)
            text = words[aliases[i].value];
    static const char *const unchecked[] = {"gbmv", "sbmv", "hbmv", "tbmv", "tbsv", "spmv",
                                            "hpmv", "tpmv", "tpsv", "spr",  "spr2", "hpr",
                                            "hpr2", "amin", "max",  "min",  NULL};
    if (field == SP_F_ROUTINE && sp_words_find(unchecked, text) >= 0)
        return sp_fail(error, SP_BAD_INPUT,
                       "%s is not checked or tuned, and stays on stock CLBlast", text);
    uint32_t value = 0;
    uint32_t least = field <= SP_F_BATCH ? 1 : 0,
             most = field == SP_F_SEED ? UINT32_MAX : SP_DIMENSION_MAX;
    if (words)
        SP_TRY(sp_words_parse(words, sp_field_names[field], text, &value, error));
    else if (!sp_text_to_count(text, &value) || value < least || value > most)
        return sp_fail(error, SP_BAD_INPUT, "%s is '%.40s'; use a whole number from %u to %u",
                       sp_field_names[field], text, least, most);
    sp_problem_set(problem, field, value);
    return SP_OK;
}

/* BLAS calls the order of a rank update n, and a problem keeps it in m. Text may give either. */
static sp_status take_order(sp_problem *problem, sp_error *error) {
    if (!problem->m)
        problem->m = problem->n;
    if (problem->n && problem->n != problem->m)
        return sp_fail(error, SP_BAD_INPUT,
                       "%s has a square result, but m is %u and n is %u; give only one of them",
                       sp_routine_names[problem->routine], problem->m, problem->n);
    return SP_OK;
}

sp_status sp_problem_parse_as_typed(const char *text, sp_problem *problem, sp_error *error) {
    char copy[SP_PROBLEM_TEXT], *rest = copy;
    *problem = (sp_problem){.precision = SP_SINGLE};
    if (!sp_text_copy(copy, sizeof copy, text))
        return sp_fail(error, SP_BAD_INPUT, "the problem's text is too long");
    while (rest) {
        char *value = strsep(&rest, ",");
        uint32_t field;
        SP_TRY(sp_words_parse(sp_field_names, "field", strsep(&value, "="), &field, error));
        SP_TRY(sp_problem_parse_field(problem, field, value ? value : "", error));
    }
    return SP_OK;
}

sp_status sp_problem_parse(const char *text, sp_problem *problem, sp_error *error) {
    SP_TRY(sp_problem_parse_as_typed(text, problem, error));
    if (sp_routines[problem->routine].updates)
        SP_TRY(take_order(problem, error));
    sp_problem_normalize(problem);
    if (!problem->m || !problem->n || !problem->k)
        return sp_fail(error, SP_BAD_INPUT, "'%s' lacks m, n or k", text);
    return SP_OK;
}

sp_status sp_problem_parse_shape(sp_problem *problem, const char *text, sp_error *error) {
    char copy[64], *rest = copy;
    sp_field field = SP_F_M;
    bool valid = sp_text_copy(copy, sizeof copy, text);
    for (char *sign; (sign = strstr(copy, "×"));)
        memcpy(sign, (char[]){'x', ' '}, 2);
    while (valid && rest && field <= SP_F_K)
        valid = sp_problem_parse_field(problem, field++, sp_text_trim(strsep(&rest, "xX*,")),
                                       NULL) == SP_OK;
    if (!valid || rest || field == SP_F_K)
        return sp_fail(error, SP_BAD_INPUT,
                       "the shape '%.60s' is not MxNxK with each from 1 to %u, such as 512x64x1024",
                       text, SP_DIMENSION_MAX);
    if (field == SP_F_N)
        problem->n = problem->k = problem->m;
    sp_problem_normalize(problem);
    return SP_OK;
}
