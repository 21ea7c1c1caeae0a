#include "clblast/files/tree_table.h"

#include "base/array.h"
#include "base/formats/c_text.h"
#include "base/text.h"
#include "os/file.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char *const types[][2] = {
    {"CPU", "CPU"}, {"GPU", "GPU"}, {"accelerator", "Accelerator"}, {SP_DEFAULT, "All"}};

/* CLBlast drops the spaces after a name in its tables, and keeps those before it. */
static void trim_end(char *name) {
    for (size_t length = strlen(name); length && isspace((unsigned char)name[length - 1]);)
        name[--length] = '\0';
}

static sp_status parse_row(sp_tree_line *line, sp_error *error) {
    const char *at = line->text;
    if (strstr(at, "Name{"))
        at = sp_c_text_read(at, line->label, sizeof line->label);
    else
        sp_text_copy(line->label, sizeof line->label, SP_DEFAULT);
    trim_end(line->label);
    at = at ? strstr(at, "Params{") : NULL;
    if (!at)
        return sp_fail(error, SP_BAD_INPUT, "the device's name is not closed");
    at += strlen("Params{");
    for (size_t i = 0; i < SP_TREE_VALUES; i++) {
        char *end;
        line->values[i] = (uint32_t)strtoul(at, &end, 10);
        if (end == at)
            return sp_fail(error, SP_BAD_INPUT, "a row must have %d values", SP_TREE_VALUES);
        at = end + (*end == ',');
    }
    line->kind = SP_LINE_ROW;
    return SP_OK;
}

static sp_status classify(sp_tree_table *table, sp_tree_line *line, sp_error *error) {
    const char *start = line->text + strspn(line->text, " \t"), *at;
    char word[SP_NAME_SIZE];
    if (strncmp(start, "{ Name{", 7) == 0 || strncmp(start, "{ kDeviceNameDefault", 20) == 0)
        return parse_row(line, error);
    if (sscanf(start, "kDeviceType%15[A-Za-z]", word) == 1 &&
        sp_c_text_read(start, line->label, sizeof line->label)) {
        line->kind = SP_LINE_VENDOR;
        for (size_t i = 0; i < SP_COUNT(types); i++)
            if (strcmp(word, types[i][1]) == 0)
                sp_text_copy(line->type, sizeof line->type, types[i][0]);
    } else if (strncmp(start, "{ \"", 3) == 0 &&
               sp_c_text_read(start, line->label, sizeof line->label)) {
        line->kind = SP_LINE_ARCHITECTURE;
    } else if (*start == '"' && (at = strstr(start, "Precision::"))) {
        while ((at = sp_c_text_read(at, word, sizeof word))) {
            SP_TRY(sp_parameters_set(&table->names, word, 0, error));
            if (table->names.count > SP_TREE_VALUES ||
                strcmp(table->names.names[table->names.count - 1], word) != 0)
                return sp_fail(error, SP_BAD_INPUT,
                               "there must be up to %d parameter names, sorted", SP_TREE_VALUES);
        }
    }
    return SP_OK;
}

/* Takes ownership of the text. */
static sp_status insert(sp_tree_table *table, size_t at, char *text, sp_error *error) {
    sp_tree_line *grown = text ? sp_array_grow(table->lines, table->count, sizeof *grown) : NULL;
    if (!grown) {
        free(text);
        return sp_fail_memory(error);
    }
    table->lines = grown;
    memmove(&grown[at + 1], &grown[at], (table->count++ - at) * sizeof *grown);
    grown[at] = (sp_tree_line){.text = text};
    return classify(table, &grown[at], error);
}

void sp_tree_name(const char *name, char cut[SP_TREE_NAME + 1]) {
    sp_text_copy(cut, SP_TREE_NAME + 1, name);
    trim_end(cut);
}

/* Looks for a line among those of its kind that belong to the line `parent`. If there is none,
 * `*at` is the sibling that it would sort before, or else the last line of the last sibling. */
static bool find(const sp_tree_table *table, size_t parent, sp_line_kind kind, const char *label,
                 const char *type, size_t *at, bool *before) {
    *at = parent;
    *before = false;
    for (size_t i = parent + 1; i < table->count; i++) {
        const sp_tree_line *line = &table->lines[i];
        if (line->kind == SP_LINE_OTHER)
            continue;
        if (line->kind < kind)
            break;
        int order = line->kind == kind ? strcmp(line->label, label) : -1;
        if (order == 0 && kind == SP_LINE_VENDOR)
            order = strcmp(line->type, type);
        if (order == 0 || !*before)
            *at = i;
        if (order == 0)
            return true;
        *before |= order > 0;
    }
    return false;
}

static const sp_tree_line *find_row(const sp_tree_table *table, const sp_device_key *key) {
    char name[SP_TREE_NAME + 1];
    sp_tree_name(key->name, name);
    size_t at;
    bool before;
    bool found = find(table, 0, SP_LINE_VENDOR, key->vendor, key->type, &at, &before) &&
                 find(table, at, SP_LINE_ARCHITECTURE, key->architecture, "", &at, &before) &&
                 find(table, at, SP_LINE_ROW, name, "", &at, &before);
    return found ? &table->lines[at] : NULL;
}

bool sp_tree_table_has(const sp_tree_table *table, const sp_device_key *key) {
    return find_row(table, key) != NULL;
}

sp_parameters sp_tree_table_lookup(const sp_tree_table *table, const sp_device_key *device) {
    sp_device_key keys[SP_FALLBACKS];
    sp_fallback_keys(device, keys);
    const sp_tree_line *row = NULL;
    for (size_t i = 0; i < SP_FALLBACKS && !row; i++)
        row = find_row(table, &keys[i]);
    sp_parameters parameters = table->names;
    if (row)
        memcpy(parameters.values, row->values, sizeof row->values);
    return parameters;
}

/* New vendors and architectures are placed by counting lines from their neighbours. So the lines
 * that close each block must be there, or a new block would land inside another. */
static sp_status check_blocks_close(const sp_tree_table *table, sp_error *error) {
    /* Three lines close a vendor, and one more opens the next or closes the table. */
    enum { AFTER_VENDOR = 4 };
    size_t last = 0;
    for (size_t i = 1; i <= table->count; i++) {
        sp_line_kind kind = i < table->count ? table->lines[i].kind : SP_LINE_VENDOR;
        if (kind == SP_LINE_OTHER)
            continue;
        size_t needed = 0;
        if (kind == SP_LINE_VENDOR)
            needed = last ? AFTER_VENDOR : 1;
        else if (kind == SP_LINE_ARCHITECTURE && table->lines[last].kind != SP_LINE_VENDOR)
            needed = 1;
        if (i - last - 1 < needed)
            return sp_fail(error, SP_BAD_INPUT,
                           "line %zu: the braces that follow are not on lines of their own, as "
                           "CLBlast's database.py writes them",
                           last + 1);
        last = i;
    }
    return SP_OK;
}

sp_status sp_tree_table_parse(const char *text, sp_tree_table *table, sp_error *error) {
    *table = (sp_tree_table){.line_end = strstr(text, "\r\n") ? "\r\n" : "\n"};
    while (*text) {
        size_t length = strcspn(text, "\n");
        length += text[length] != '\0';
        sp_status status = insert(table, table->count, strndup(text, length), error);
        if (status != SP_OK)
            sp_error_prefix(error, "line %zu", table->count);
        SP_TRY(status);
        text += length;
    }
    if (table->names.count == 0 ||
        !sp_tree_table_has(table, &(sp_device_key){SP_DEFAULT, SP_DEFAULT, SP_DEFAULT, SP_DEFAULT}))
        return sp_fail(error, SP_BAD_INPUT,
                       "it is not a table as CLBlast's database.py writes them: it lacks the names "
                       "or the default row");
    return check_blocks_close(table, error);
}

void sp_tree_table_free(sp_tree_table *table) {
    for (size_t i = 0; i < table->count; i++) {
        free(table->lines[i].text);
        free(table->lines[i].before);
    }
    free(table->lines);
    *table = (sp_tree_table){0};
}

/* One line: `before`, the label as a literal unless it is NULL, `after`, and any values. */
static char *compose(const sp_tree_table *table, const char *before, const char *label,
                     const char *after, const uint32_t *values) {
    sp_os_memory memory;
    FILE *out = sp_os_memory_open(&memory);
    if (!out)
        return NULL;
    fputs(before, out);
    if (label)
        sp_c_text_write(out, label);
    fputs(after, out);
    for (size_t i = 0; values && i < SP_TREE_VALUES; i++)
        fprintf(out, "%u%s", values[i], i + 1 < SP_TREE_VALUES ? ", " : " } },");
    fputs(table->line_end, out);
    return sp_os_memory_close(&memory);
}

static sp_status add(sp_tree_table *table, size_t at, char *text, sp_error *error) {
    SP_TRY(insert(table, at < table->count ? at : table->count, text, error));
    table->lines[at < table->count ? at : table->count - 1].added = true;
    table->changes++;
    return SP_OK;
}

static sp_status need_vendor(sp_tree_table *table, const sp_device_key *key, size_t *at,
                             sp_error *error) {
    bool before;
    if (find(table, 0, SP_LINE_VENDOR, key->vendor, key->type, at, &before))
        return SP_OK;
    char comment[2 * SP_LABEL_SIZE], opening[64] = "";
    for (size_t i = 0; i < SP_COUNT(types); i++)
        if (strcmp(key->type, types[i][0]) == 0)
            sp_text_format(opening, sizeof opening, "      kDeviceType%s, ", types[i][1]);
    if (!*opening)
        return sp_fail(error, SP_BAD_INPUT, "CLBlast has no device type '%s'", key->type);
    sp_text_format(comment, sizeof comment, "    { // %s %ss", key->vendor, key->type);
    for (char *c = comment; *c; c++)
        if (*c < ' ' || *c > '~' || strchr("\\?", *c))
            *c = '_';
    /* A vendor starts one line above its name, and ends three below its last row. */
    size_t start = before ? *at - 1 : *at + 4;
    SP_TRY(add(table, start, compose(table, comment, NULL, "", NULL), error));
    SP_TRY(add(table, start + 1, compose(table, opening, key->vendor, ", {", NULL), error));
    SP_TRY(add(table, start + 2, compose(table, "      }", NULL, "", NULL), error));
    *at = start + 1;
    return add(table, start + 3, compose(table, "    },", NULL, "", NULL), error);
}

static sp_status need_architecture(sp_tree_table *table, const sp_device_key *key, size_t *at,
                                   sp_error *error) {
    size_t vendor = *at;
    bool before;
    if (find(table, vendor, SP_LINE_ARCHITECTURE, key->architecture, "", at, &before))
        return SP_OK;
    if (!before)
        *at += *at == vendor ? 1 : 2;
    SP_TRY(add(table, *at, compose(table, "        { ", key->architecture, ", {", NULL), error));
    return add(table, *at + 1, compose(table, "        } },", NULL, "", NULL), error);
}

sp_status sp_tree_table_put(sp_tree_table *table, const sp_device_key *key, const uint32_t *values,
                            sp_error *error) {
    size_t at;
    bool before;
    SP_TRY(need_vendor(table, key, &at, error));
    SP_TRY(need_architecture(table, key, &at, error));
    char name[SP_TREE_NAME + 1], padded[SP_TREE_NAME + 1];
    sp_tree_name(key->name, name);
    bool found = find(table, at, SP_LINE_ROW, name, "", &at, &before);
    if (found && memcmp(table->lines[at].values, values, sizeof table->lines->values) == 0)
        return SP_OK;
    sp_text_format(padded, sizeof padded, "%-*s", SP_TREE_NAME, name);
    char *text =
        strcmp(name, SP_DEFAULT) == 0
            ? compose(table,
                      "          { kDeviceNameDefault                                        ",
                      NULL, ", Params{ ", values)
            : compose(table, "          { Name{", padded, "}, Params{ ", values);
    if (!found)
        return add(table, before ? at : at + 1, text, error);
    if (!text)
        return sp_fail_memory(error);
    sp_tree_line *line = &table->lines[at];
    free(line->before);
    line->before = line->text;
    line->text = text;
    table->changes++;
    return classify(table, line, error);
}
