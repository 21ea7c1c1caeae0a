/* Finds a table in a text: its header, its rows, and where it ends. */
#include "base/formats/csv.h"

#include "base/formats/csv_shift.h"
#include "base/text.h"

#include <csv.h>
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_SIZE = 16384, HEADER_WITHIN = 100 };

typedef struct parse {
    sp_csv_reader *reader;
    sp_numbers numbers;
    sp_csv_header header;
    sp_csv_shift shift;
    enum { DELIMITED, BY_GAPS, BY_SPACES } split; /* how the header's cells are told apart */
    sp_cells cells;                               /* of the row being read */
    char path[PATH_MAX];                          /* its cell in the reader's path column, uncut */
    size_t line, row_line;
    enum { ABOVE, INSIDE, BELOW } place;
    /* Above the table: the most required names in one line, and the first that it lacked. */
    size_t most_named;
    const char *lacking;
    /* Above it too: the first line that looks like data, and a header for that. */
    size_t data_line;
    char suggestion[512];
    /* Inside it. */
    bool after_gap;
    size_t last_row, skipped, first_skipped;
    sp_status status;
    sp_error *error;
} parse;

static void on_cell(void *bytes, size_t size, void *context) {
    parse *p = context;
    sp_cells *cells = &p->cells;
    if (p->status == SP_OK && cells->count == SP_CELLS_MAX - 1)
        p->status =
            sp_fail(p->error, SP_BAD_INPUT, "more than the limit of %d columns", SP_CELLS_MAX - 1);
    if (p->status != SP_OK)
        return;
    size_t wide = p->reader->path_column;
    if (wide && p->place == INSIDE && p->header.positions[wide] == (int)cells->count)
        sp_text_format(p->path, sizeof p->path, "%.*s", (int)size, size ? (char *)bytes : "");
    char *cell = cells->text[cells->count];
    size_t kept = size < SP_CELL_SIZE ? size : SP_CELL_SIZE - 1;
    /* The cut must not split a UTF-8 character. */
    while (kept && kept < size && (((unsigned char *)bytes)[kept] & 0xC0) == 0x80)
        kept--;
    if (kept)
        memcpy(cell, bytes, kept);
    cell[kept] = '\0';
    for (char *space; (space = strstr(cell, "\xC2\xA0"));) {
        *space = ' ';
        memmove(space + 1, space + 2, strlen(space + 1));
    }
    cells->cut[cells->count++] = kept < size;
    if (!*sp_text_trim(cell))
        return;
    cells->filled = cells->count;
    cells->texts++;
    cells->numeric += sp_cell_is_numeric(cell);
}

static void pass_title(const parse *p) {
    if (p->reader->title && p->cells.texts == 1)
        p->reader->title(p->reader->context, p->cells.text[p->cells.filled - 1]);
}

static sp_status end_row_above(parse *p) {
    const char *lacking = NULL;
    size_t named = sp_csv_count_required(p->reader, &p->cells, &lacking);
    /* Between spaces, any sentence or command line has some of the names. */
    if (p->split != DELIMITED && (lacking || p->cells.numeric))
        return SP_OK;
    if (!lacking) {
        p->place = INSIDE;
        return sp_csv_header_take(&p->header, &p->cells, p->error);
    }
    pass_title(p);
    /* In a row of data, "n" is a transpose and not the name of a column. */
    bool data = p->cells.numeric >= p->reader->required;
    if (data && !p->data_line) {
        p->data_line = p->line;
        sp_csv_header_suggest(p->reader, &p->cells, p->numbers.separator, p->suggestion,
                              sizeof p->suggestion);
    } else if (!data && named > p->most_named) {
        p->most_named = named;
        p->lacking = lacking;
    }
    return SP_OK;
}

/* The row's cell in one of the reader's columns; NULL if the header lacks that column. */
static const char *cell_of(const parse *p, size_t column) {
    int at = p->header.positions[column];
    return at == SP_NO_COLUMN ? NULL : (size_t)at < p->cells.count ? p->cells.text[at] : "";
}

static sp_status visit(parse *p) {
    const sp_csv_reader *reader = p->reader;
    if (p->split != DELIMITED && p->cells.count != p->header.names.count)
        return sp_fail(p->error, SP_BAD_INPUT,
                       "%zu cells under a header of %zu, which is ambiguous between spaces; "
                       "separate the cells with commas",
                       p->cells.count, p->header.names.count);
    if (p->cells.filled > p->header.names.count)
        return sp_fail(p->error, SP_BAD_INPUT,
                       "%zu cells under a header of %zu, which is ambiguous; write numbers without "
                       "thousands separators, and if they have decimal commas, separate the cells "
                       "with semicolons",
                       p->cells.filled, p->header.names.count);
    sp_csv_header_observe(&p->header, &p->cells);
    if (p->numbers.separator == ',')
        SP_TRY(sp_csv_shift_observe(&p->shift, &p->header, &p->cells, p->line, p->error));
    sp_csv_row row = {.numbers = &p->numbers};
    for (size_t i = 0; reader->columns[i].name; i++) {
        row.cells[i] = cell_of(p, i);
        if (i < reader->required && p->header.positions[i] >= (int)p->cells.count)
            return sp_fail(p->error, SP_BAD_INPUT,
                           "the row ends before its %s; is the file cut off?",
                           reader->columns[i].name);
        bool cut = row.cells[i] && *row.cells[i] && p->cells.cut[p->header.positions[i]];
        if (cut && i && i == reader->path_column && !strpbrk(p->path, "\r\n"))
            row.cells[i] = p->path;
        else if (cut)
            return sp_fail(p->error, SP_BAD_INPUT, "%s is too long, or a quote is not closed",
                           reader->columns[i].name);
    }
    p->after_gap = false;
    p->last_row = p->numbers.line = p->line;
    return reader->visit(reader->context, &row, p->error);
}

/* Passes over an empty row, a title or a total. One with text in a column that is read is counted.
 */
static void skip(parse *p) {
    bool in_use = false;
    for (size_t i = 0; p->reader->columns[i].name; i++) {
        const char *cell = cell_of(p, i);
        in_use |= cell && *cell;
    }
    if (in_use && !p->skipped++)
        p->first_skipped = p->line;
    p->after_gap = true;
    pass_title(p);
}

/* A header has no numbers, and unlike a row of "n/a" it has no word twice. */
static bool could_be_header(const sp_cells *cells) {
    for (size_t at = 1; at < cells->filled; at++)
        if (*cells->text[at] && strcmp(cells->text[at], cells->text[at - 1]) == 0)
            return false;
    return !cells->numeric;
}

/* True of 64x64 and of 1.5 ms, but not of a title such as "2D convolutions". */
static bool tries_number(const char *cell) {
    if (sp_cell_is_numeric(cell))
        return true;
    size_t letters = 0;
    for (const char *at = cell; *at && letters < 3; at++)
        letters = isalpha((unsigned char)*at) ? letters + 1 : 0;
    return isdigit((unsigned char)*cell) && letters < 3;
}

/* A spreadsheet's sums have the look of data, and only their label tells them apart. */
static bool is_total(const sp_cells *cells) {
    for (size_t at = 0; at < cells->filled; at++) {
        if (!*cells->text[at])
            continue;
        char key[SP_CELL_SIZE];
        sp_cell_key(cells->text[at], key);
        return sp_key_rank("total totals subtotal grandtotal average", key) >= 0;
    }
    return false;
}

static sp_status end_row_inside(parse *p) {
    if (p->cells.numeric && is_total(&p->cells)) {
        skip(p);
        return SP_OK;
    }
    bool filled = false;
    for (size_t i = 0; i < p->reader->required; i++) {
        const char *cell = cell_of(p, i);
        /* A row with one number is a row of data, whatever is wrong with the rest. */
        if (cell && tries_number(cell))
            return visit(p);
        filled |= cell && *cell;
    }
    const char *lacking = NULL;
    if (p->cells.texts >= p->reader->required &&
        sp_csv_count_required(p->reader, &p->cells, &lacking) == p->reader->required) {
        if (!sp_csv_header_repeats(&p->header, &p->cells))
            p->place = BELOW;
    } else if (!filled || p->cells.texts == 1) {
        skip(p);
    } else if (p->last_row && (p->after_gap || could_be_header(&p->cells))) {
        p->place = BELOW;
    } else {
        return visit(p);
    }
    return SP_OK;
}

static void on_row(int terminator, void *context) {
    (void)terminator;
    parse *p = context;
    if (p->status == SP_OK && p->place != BELOW)
        p->status = p->place == ABOVE ? end_row_above(p) : end_row_inside(p);
    p->cells.count = p->cells.filled = p->cells.texts = p->cells.numeric = 0;
    p->row_line = p->line + 1;
}

static int is_space(unsigned char character) {
    return character == ' ';
}

static bool goes_on(const parse *p) {
    return p->status == SP_OK &&
           (p->place == INSIDE || (p->place == ABOVE && p->line < HEADER_WITHIN));
}

/* The line under the header of a Markdown table, or one that a terminal draws. */
static bool is_rule(const char *line) {
    size_t length = strspn(line, "|+-=: ");
    return strchr("\r\n", line[length]) && (memchr(line, '-', length) || memchr(line, '=', length));
}

/* A name in the header can have single spaces, if wider gaps divide the names. */
static void split_at_spaces(parse *p, const char *line) {
    bool by_gaps = p->split == BY_GAPS && p->place == ABOVE;
    for (size_t length; !strchr("\r\n", *(line += strspn(line, " \t"))); line += length) {
        length = strcspn(line, " \t\r\n");
        while (line[length] == ' ' && !strchr(" \t\r\n", line[length + 1]) &&
               (by_gaps || line[length + 1] == '('))
            length += 1 + strcspn(line + length + 1, " \t\r\n");
        on_cell((char *)line, length, p);
    }
    on_row(0, p);
}

/* Feeds the parser a line at a time, to know where it is. */
static void parse_with(parse *p, const char *text) {
    struct csv_parser parser;
    csv_init(&parser, 0);
    csv_set_delim(&parser, (unsigned char)p->numbers.separator);
    csv_set_space_func(&parser, is_space);
    csv_set_blk_size(&parser, BLOCK_SIZE);
    p->cells.count = p->cells.filled = p->cells.texts = p->cells.numeric = 0;
    for (p->line = 0; *text && goes_on(p);) {
        size_t length = sp_text_line_length(text);
        p->line++;
        /* A table copied from a web page may come inside a Markdown fence. */
        bool fence = strncmp(text, "```", 3) == 0;
        p->after_gap |= fence || strchr("\r\n", text[strspn(text, " ")]);
        bool passed = fence || is_rule(text);
        if (!passed && p->split != DELIMITED)
            split_at_spaces(p, text);
        else if (!passed && csv_parse(&parser, text, length, on_cell, on_row, p) != length)
            p->status = sp_fail_memory(p->error);
        text += length;
    }
    /* An open quote has swallowed every row after it. */
    csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);
    if (p->status == SP_OK && csv_fini(&parser, on_cell, on_row, p) != 0 && p->place == INSIDE) {
        p->line = p->row_line;
        p->status = sp_fail(p->error, SP_BAD_INPUT, "a quote is never closed");
    }
    csv_free(&parser);
}

static sp_status refuse_headless(const parse *p) {
    char names[256] = "";
    for (size_t i = 0; i < p->reader->required; i++)
        sp_text_append(names, sizeof names, "%s%s", i ? "," : "", p->reader->columns[i].name);
    p->reader->headless = p->most_named < 2;
    p->reader->lacks_column = p->lacking != NULL;
    if (p->lacking)
        return sp_fail(p->error, SP_BAD_INPUT, "the header has no column %s; it needs %s",
                       p->lacking, names);
    if (p->data_line)
        return sp_fail(p->error, SP_BAD_INPUT,
                       "no header names the columns %s; if this is their order, add above line "
                       "%zu the header %s",
                       names, p->data_line, p->suggestion);
    return sp_fail(p->error, SP_BAD_INPUT, "no header; start the table with the line %s", names);
}

static void explain(const parse *p) {
    const sp_listener *listener = p->reader->listener;
    sp_csv_header_explain(&p->header);
    if (p->skipped == 1)
        sp_note(listener, "Line %zu is a title or a total, and was skipped.", p->first_skipped);
    else if (p->skipped)
        sp_note(listener, "%zu lines, from line %zu on, are titles or totals, and were skipped.",
                p->skipped, p->first_skipped);
    if (p->place == BELOW)
        sp_note(listener,
                "The table ends at line %zu. Another table or other text starts at line %zu, and "
                "nothing from there on was read.",
                p->last_row, p->line);
}

static sp_status read_table(parse *p, const char *text) {
    /* The separator is the one under which some line is the header. */
    for (const char *separator = ",;\t|"; *separator && p->place == ABOVE && p->status == SP_OK;
         separator++) {
        p->numbers.separator = *separator;
        parse_with(p, text);
    }
    while (p->place == ABOVE && p->status == SP_OK && p->split < BY_SPACES) {
        p->split++;
        parse_with(p, text);
    }
    if (p->status == SP_OK && p->place == ABOVE)
        return refuse_headless(p);
    size_t line = p->line;
    if (p->status == SP_OK) {
        p->status = sp_csv_shift_settle(&p->shift, &p->header, p->error);
        line = p->shift.line;
    }
    if (p->status == SP_OK) {
        p->status = sp_numbers_settle(&p->numbers, p->error);
        line = p->numbers.line;
    }
    if (p->status != SP_OK)
        sp_error_prefix(p->error, "line %zu", line);
    else if (p->last_row)
        explain(p);
    return p->status;
}

sp_status sp_csv_parse(const char *text, sp_csv_reader *reader, sp_error *error) {
    size_t lines = 0;
    for (const char *at = text; *at; at += sp_text_line_length(at))
        if (++lines > SP_CSV_ROWS_MAX)
            return sp_fail(error, SP_BAD_INPUT, "more than the limit of %d rows", SP_CSV_ROWS_MAX);
    parse *p = calloc(1, sizeof *p);
    if (!p)
        return sp_fail_memory(error);
    p->header.reader = p->reader = reader;
    p->error = error;
    sp_status status = read_table(p, text);
    free(p);
    return status;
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
