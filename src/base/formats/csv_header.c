#include "base/formats/csv_header.h"

#include "base/text.h"

#include <string.h>

void sp_cell_key(const char *text, char key[SP_CELL_SIZE]) {
    size_t length = 0;
    for (; *text && length < SP_CELL_SIZE - 1; text++) {
        if (*text >= 'A' && *text <= 'Z')
            key[length++] = (char)(*text - 'A' + 'a');
        else if ((*text >= 'a' && *text <= 'z') || (*text >= '0' && *text <= '9'))
            key[length++] = *text;
    }
    key[length] = '\0';
}

int sp_key_rank(const char *list, const char *key) {
    for (int rank = 0; list && *list; rank++) {
        size_t length = strcspn(list, " ");
        if (strncmp(list, key, length) == 0 && !key[length])
            return rank;
        list += length + (list[length] == ' ');
    }
    return -1;
}

/* 0 for the column's own name, more for each later spelling, and -1 for any other text. */
static int rank_of(const sp_csv_column *column, const char *text) {
    char key[SP_CELL_SIZE], name[SP_CELL_SIZE];
    /* hipBLASLt's benchmark puts "[0]:" before the first name. */
    sp_cell_key(*text == '[' && strstr(text, "]:") ? strstr(text, "]:") : text, key);
    sp_cell_key(column->name, name);
    if (strcmp(key, name) == 0)
        return 0;
    int rank = sp_key_rank(column->spellings, key);
    return rank < 0 ? -1 : rank + 1;
}

static bool could_be(const sp_csv_column *column, const char *text) {
    char key[SP_CELL_SIZE];
    sp_cell_key(text, key);
    return sp_key_rank(column->guesses, key) >= 0;
}

static int find(const sp_csv_column *column, const sp_cells *line, bool *twice) {
    int position = SP_NO_COLUMN, best = 0;
    *twice = false;
    for (size_t i = 0; i < line->filled; i++) {
        int rank = rank_of(column, line->text[i]);
        if (rank < 0 || (position != SP_NO_COLUMN && rank > best))
            continue;
        *twice = position != SP_NO_COLUMN && rank == best;
        position = (int)i;
        best = rank;
    }
    return position;
}

size_t sp_csv_count_required(const sp_csv_reader *reader, const sp_cells *line,
                             const char **lacking) {
    size_t named = 0;
    for (size_t i = reader->required; i-- > 0;) {
        if (!(reader->excused >> i & 1) &&
            find(&reader->columns[i], line, &(bool){false}) == SP_NO_COLUMN)
            *lacking = reader->columns[i].name;
        else
            named++;
    }
    return named;
}

sp_status sp_csv_header_take(sp_csv_header *header, const sp_cells *line, sp_error *error) {
    const sp_csv_column *columns = header->reader->columns;
    header->names = *line;
    for (size_t i = 0; columns[i].name; i++) {
        bool twice;
        header->positions[i] = find(&columns[i], line, &twice);
        if (twice)
            return sp_fail(error, SP_BAD_INPUT, "two columns are named %s; remove one",
                           columns[i].name);
    }
    return SP_OK;
}

bool sp_csv_header_repeats(const sp_csv_header *header, const sp_cells *line) {
    const sp_cells *names = &header->names;
    for (size_t at = 0; at < line->filled || at < names->filled; at++) {
        const char *old = at < names->filled ? names->text[at] : "",
                   *new = at < line->filled ? line->text[at] : "";
        if (strcmp(old, new) == 0)
            continue;
        for (const sp_csv_column *column = header->reader->columns; column->name; column++)
            if ((rank_of(column, old) >= 0 || could_be(column, old)) !=
                (rank_of(column, new) >= 0 || could_be(column, new)))
                return false;
    }
    return true;
}

bool sp_csv_header_uses(const sp_csv_header *header, size_t position) {
    for (size_t i = 0; header->reader->columns[i].name; i++)
        if (header->positions[i] == (int)position)
            return true;
    return false;
}

static void settle_guess(sp_csv_header *header, size_t at, const char *value) {
    const sp_csv_reader *reader = header->reader;
    for (size_t i = 0; reader->columns[i].name && !sp_csv_header_uses(header, at); i++) {
        if (header->positions[i] != SP_NO_COLUMN ||
            !could_be(&reader->columns[i], header->names.text[at]) || !reader->fits(i, value))
            continue;
        header->positions[i] = (int)at;
        sp_note(reader->listener, "The column '%s' is read as %s.", header->names.text[at],
                reader->columns[i].name);
    }
}

void sp_csv_header_observe(sp_csv_header *header, const sp_cells *row) {
    for (size_t at = 0; at < row->filled && at < header->names.count; at++) {
        if (header->has_values[at] || !*row->text[at])
            continue;
        header->has_values[at] = true;
        settle_guess(header, at, row->text[at]);
    }
}

void sp_csv_header_explain(const sp_csv_header *header) {
    char list[1024] = "";
    for (size_t at = 0; at < header->names.count; at++) {
        const char *name = header->names.text[at], *comma = *list ? ", " : "";
        bool ignored = !sp_csv_header_uses(header, at);
        if (ignored && *name)
            sp_text_append(list, sizeof list, "%s'%s'", comma, name);
        else if (ignored && header->has_values[at])
            sp_text_append(list, sizeof list, "%scolumn %zu (no name)", comma, at + 1);
        bool full = strlen(list) + SP_CELL_SIZE + sizeof ", ''" > sizeof list;
        if (*list && (full || at + 1 == header->names.count)) {
            sp_note(header->reader->listener, "Ignored columns: %s.", list);
            *list = '\0';
        }
    }
}

void sp_csv_header_suggest(const sp_csv_reader *reader, const sp_cells *row, char separator,
                           char *text, size_t size) {
    bool taken[SP_CSV_COLUMNS] = {false};
    *text = '\0';
    for (size_t at = 0; at < row->filled; at++) {
        const char *cell = row->text[at], *name = NULL;
        bool numeric = sp_cell_is_numeric(cell);
        for (size_t i = 0; reader->columns[i].name && !name; i++) {
            bool suits =
                i < reader->required ? numeric : !numeric && reader->fits && reader->fits(i, cell);
            if (suits && !taken[i]) {
                taken[i] = true;
                name = reader->columns[i].name;
            }
        }
        sp_text_append(text, size, "%.*s%s", at ? 1 : 0, &separator, name ? name : "other");
    }
}
