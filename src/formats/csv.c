#include "formats/csv.h"

#include "base/text.h"

#include <csv.h>
#include <ctype.h>
#include <math.h>
#include <string.h>

enum { CELL_SIZE = 64, BLOCK_SIZE = 16384, HEADER_WITHIN = 100, NONE = -1, COLUMNS_MAX = 1024 };

typedef struct parse {
    const sp_csv_reader *reader;
    char separator;
    char decimal_mark;
    size_t line, row_line, column, width;
    bool in_body;
    int positions[SP_CSV_COLUMNS];
    size_t most_named;   /* the most required names seen in one line ... */
    const char *lacking; /* ... and the first that it lacked */
    char cells[SP_CSV_COLUMNS][CELL_SIZE];
    size_t filled; /* one past the last cell with text in this row */
    sp_status status;
    sp_error *error;
} parse;

/* "Indirect (ms)" is indirect_ms: only letters and digits count. */
static bool same_name(const char *cell, const char *name) {
    for (;; cell++, name++) {
        while (*cell && !isalnum((unsigned char)*cell))
            cell++;
        while (*name == '_')
            name++;
        if (tolower((unsigned char)*cell) != *name)
            return false;
        if (!*name)
            return true;
    }
}

static void on_cell(void *bytes, size_t size, void *context) {
    parse *p = context;
    char cell[CELL_SIZE];
    size_t kept = size < CELL_SIZE ? size : CELL_SIZE - 1;
    if (kept)
        memcpy(cell, bytes, kept);
    cell[kept] = '\0';
    for (char *space; (space = strstr(cell, "\xC2\xA0"));)
        memset(space, ' ', 2);
    if (*sp_text_trim(cell))
        p->filled = p->column + 1;
    for (size_t i = 0; p->status == SP_OK && p->reader->names[i]; i++) {
        const char *name = p->reader->names[i];
        if (p->in_body && p->positions[i] == (int)p->column) {
            memcpy(p->cells[i], cell, CELL_SIZE);
            if (size >= CELL_SIZE)
                p->status = sp_fail(p->error, SP_BAD_INPUT,
                                    "%s is too long, or a quote is not closed", name);
        } else if (!p->in_body && same_name(cell, name)) {
            p->positions[i] = p->positions[i] == NONE ? (int)p->column : COLUMNS_MAX;
        }
    }
    if (++p->column == COLUMNS_MAX)
        p->status =
            sp_fail(p->error, SP_BAD_INPUT, "more than the limit of %d columns", COLUMNS_MAX - 1);
}

static void end_title_or_header(parse *p) {
    size_t named = 0;
    const char *lacking = NULL;
    for (size_t i = p->reader->required; i-- > 0;) {
        if (p->positions[i] == NONE)
            lacking = p->reader->names[i];
        else
            named++;
    }
    if (named > p->most_named) {
        p->most_named = named;
        p->lacking = lacking;
    }
    p->in_body = !lacking;
    p->width = p->column;
    for (size_t i = 0; p->reader->names[i]; i++) {
        if (!p->in_body)
            p->positions[i] = NONE;
        if (p->positions[i] == COLUMNS_MAX)
            p->status = sp_fail(p->error, SP_BAD_INPUT, "two columns are named %s; remove one",
                                p->reader->names[i]);
    }
}

static sp_status end_data(parse *p) {
    sp_csv_row row = {
        .names = p->reader->names, .separator = p->separator, .decimal_mark = &p->decimal_mark};
    bool blank = true, repeated_header = true;
    for (size_t i = 0; row.names[i]; i++) {
        if (p->positions[i] == NONE)
            continue;
        row.cells[i] = p->cells[i];
        blank &= !*p->cells[i];
        repeated_header &= same_name(p->cells[i], row.names[i]);
    }
    if (blank || repeated_header)
        return SP_OK;
    if (p->filled > p->width)
        return sp_fail(p->error, SP_BAD_INPUT,
                       "%zu cells under a header of %zu; if numbers have decimal commas, separate "
                       "the cells with semicolons",
                       p->filled, p->width);
    for (size_t i = 0; i < p->reader->required; i++)
        if (p->positions[i] >= (int)p->column)
            return sp_fail(p->error, SP_BAD_INPUT,
                           "the row ends before its %s; is the file cut off?", row.names[i]);
    return p->reader->visit(p->reader->context, &row, p->error);
}

static void on_row(int terminator, void *context) {
    (void)terminator;
    parse *p = context;
    if (p->status == SP_OK && p->in_body)
        p->status = end_data(p);
    else if (p->status == SP_OK)
        end_title_or_header(p);
    p->column = p->filled = 0;
    p->row_line = p->line + 1;
    for (size_t i = 0; i < SP_CSV_COLUMNS; i++)
        p->cells[i][0] = '\0';
}

static int is_space(unsigned char character) {
    return character == ' ';
}

/* Feeds the parser a line at a time, to know where it is. */
static void parse_with(parse *p, const char *text) {
    struct csv_parser parser;
    csv_init(&parser, 0);
    csv_set_delim(&parser, (unsigned char)p->separator);
    csv_set_space_func(&parser, is_space);
    csv_set_blk_size(&parser, BLOCK_SIZE);
    for (size_t i = 0; i < SP_CSV_COLUMNS; i++)
        p->positions[i] = NONE;
    for (p->line = 0; *text && p->status == SP_OK && (p->in_body || p->line < HEADER_WITHIN);) {
        size_t length = sp_text_line_length(text);
        p->line++;
        /* A table copied from a web page may come inside a Markdown fence. */
        bool fence = strncmp(text, "```", 3) == 0;
        if (!fence && csv_parse(&parser, text, length, on_cell, on_row, p) != length)
            p->status = sp_fail_memory(p->error);
        text += length;
    }
    /* An open quote has swallowed every row after it. */
    csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);
    if (p->status == SP_OK && csv_fini(&parser, on_cell, on_row, p) != 0 && p->in_body) {
        p->line = p->row_line;
        p->status = sp_fail(p->error, SP_BAD_INPUT, "a quote is never closed");
    }
    csv_free(&parser);
}

sp_status sp_csv_parse(const char *text, const sp_csv_reader *reader, sp_error *error) {
    size_t lines = 0;
    for (const char *at = text; *at; at += sp_text_line_length(at))
        if (++lines > SP_CSV_ROWS_MAX)
            return sp_fail(error, SP_BAD_INPUT, "more than the limit of %d rows", SP_CSV_ROWS_MAX);
    parse p = {.reader = reader, .error = error};
    /* The separator is the one under which some line is the header. */
    for (const char *separator = ",;\t"; *separator && !p.in_body && p.status == SP_OK;
         separator++) {
        p.separator = *separator;
        parse_with(&p, text);
    }
    if (p.status != SP_OK)
        sp_error_prefix(error, "line %zu", p.line);
    if (p.in_body || p.status != SP_OK)
        return p.status;
    char header[256] = "";
    for (size_t i = 0; i < reader->required; i++)
        sp_text_append(header, sizeof header, "%s%s", i ? "," : "", reader->names[i]);
    if (p.lacking)
        return sp_fail(error, SP_BAD_INPUT, "the header has no column %s; it needs %s", p.lacking,
                       header);
    return sp_fail(error, SP_BAD_INPUT, "no header; start the table with the line %s", header);
}

sp_status sp_csv_real(const sp_csv_row *row, size_t column, double *value, sp_error *error) {
    char text[CELL_SIZE];
    sp_text_copy(text, sizeof text, row->cells[column]);
    char *comma = strchr(text, ',');
    if (comma &&
        (strchr(text, '.') || (row->separator == ',' && text[0] != '0' && strlen(comma) == 4)))
        return sp_fail(
            error, SP_BAD_INPUT,
            "%s '%s' is ambiguous; write it without thousands separators, with a decimal point",
            row->names[column], text);
    const char *mark = strpbrk(text, ".,");
    if (mark && *row->decimal_mark && *row->decimal_mark != *mark)
        return sp_fail(error, SP_BAD_INPUT,
                       "%s '%s' is ambiguous, since earlier numbers have a '%c'; use one decimal "
                       "mark and no thousands separators",
                       row->names[column], text, *row->decimal_mark);
    if (mark)
        *row->decimal_mark = *mark;
    if (comma)
        *comma = '.';
    if (!sp_text_to_real(text, value))
        return sp_fail(error, SP_BAD_INPUT, "%s '%s' is not a number", row->names[column],
                       row->cells[column]);
    return SP_OK;
}

sp_status sp_csv_whole(const sp_csv_row *row, size_t column, uint64_t most, uint64_t *value,
                       sp_error *error) {
    const char *text = row->cells[column], *mark = strpbrk(text, ".,");
    uint32_t plain;
    if (sp_text_to_count(text, &plain) && plain >= 1 && plain <= most) {
        *value = plain;
        return SP_OK;
    }
    if (mark && strlen(mark) == 4 && strspn(mark + 1, "0123456789") == 3)
        return sp_fail(error, SP_BAD_INPUT,
                       "%s '%s' is ambiguous; write it without thousands separators or decimals",
                       row->names[column], text);
    double number;
    SP_TRY(sp_csv_real(row, column, &number, error));
    if (number < 1 || number > (double)most || number != floor(number))
        return sp_fail(error, SP_BAD_INPUT, "%s '%s' is not a whole number from 1 to %llu",
                       row->names[column], text, (unsigned long long)most);
    *value = (uint64_t)number;
    return SP_OK;
}

void sp_csv_write_text(FILE *out, const char *text) {
    const char *start = text + strspn(text, " \t\r\n");
    fputs(*start && strchr("=+-@", *start) ? "\"'" : "\"", out);
    for (; *text; text++) {
        if (*text == '"')
            fputc('"', out);
        fputc(*text, out);
    }
    fputc('"', out);
}
