#include "input/space_csv.h"

#include "base/formats/csv.h"
#include "base/text.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

enum { MS, FIRST_PARAMETER };

typedef struct reading {
    const sp_kernel *kernel;
    sp_space_table *table;
} reading;

/* Tuners write -1, or a word such as "failed", for a configuration that did not run. */
static sp_status read_time(const sp_csv_row *row, double *ms, sp_error *error) {
    const char *text = row->cells[MS];
    *ms = -1;
    if (!isalpha((unsigned char)*text))
        SP_TRY(sp_number_real(row->numbers, "ms", text, ms, error));
    if (*ms == -1)
        *ms = HUGE_VAL;
    return *ms > 0 ? SP_OK
                   : sp_fail(error, SP_BAD_INPUT,
                             "ms '%s' is not a time above zero; write -1 for a failure", text);
}

static sp_status add_row(void *context, const sp_csv_row *row, sp_error *error) {
    const reading *r = context;
    sp_values values = {{0}};
    size_t count = 0;
    for (size_t i = 0; sp_kernel_parameter(r->kernel, i); i++) {
        const char *name = sp_kernel_parameter(r->kernel, i),
                   *text = row->cells[FIRST_PARAMETER + i];
        double value;
        if (!text)
            continue;
        SP_TRY(sp_number_whole(row->numbers, name, text, 0, &value, error));
        if (value > UINT32_MAX)
            return sp_fail(error, SP_BAD_INPUT, "%s '%s' is too large", name, text);
        if (r->table->index.count == 0)
            SP_TRY(sp_parameters_set(&r->table->names, name, 0, error));
        values.of[count++] = (uint32_t)value;
    }
    if (count == 0)
        return sp_fail(error, SP_BAD_INPUT, "the header names no parameter of %s, such as %s",
                       r->kernel->name, sp_kernel_parameter(r->kernel, 0));
    double ms;
    SP_TRY(read_time(row, &ms, error));
    return sp_space_table_add(r->table, &values, ms, error);
}

sp_status sp_space_csv_read(const char *path, const sp_kernel *kernel, const sp_listener *listener,
                            sp_space_table *table, sp_error *error) {
    sp_csv_column columns[SP_CSV_COLUMNS] = {{.name = "ms", .spellings = "timems"}};
    for (size_t i = 0; sp_kernel_parameter(kernel, i); i++)
        columns[FIRST_PARAMETER + i].name = sp_kernel_parameter(kernel, i);
    reading r = {kernel, table};
    sp_csv_reader reader = {.columns = columns,
                            .required = 1,
                            .fractions = true,
                            .visit = add_row,
                            .context = &r,
                            .listener = listener};
    char *text;
    *table = (sp_space_table){0};
    sp_text_copy(table->names.kernel, SP_NAME_SIZE, kernel->name);
    SP_TRY(sp_file_read(path, SP_MEGABYTES(SP_CSV_MEGABYTES), &text, error));
    sp_status status = sp_csv_parse(text, &reader, error);
    free(text);
    if (status == SP_OK && table->index.count == 0)
        status = sp_fail(error, SP_BAD_INPUT, "the table has no rows");
    if (status != SP_OK)
        sp_error_prefix(error, "%s", path);
    return status;
}
