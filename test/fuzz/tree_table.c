/* A row that was put is read back with its values, also from the table's text. */
#include "clblast/files/tree_table.h"

#include "os/file.h"
#include "support/fuzz.h"

#include <stdio.h>

static const sp_device_key devices[] = {{"Acme", "GPU", "R1", "Rocket"},
                                        {"Acme", "GPU", "R1", "Zeppelin"},
                                        {"Acme", "GPU", "z", "N\"ew"},
                                        {"Aa", "GPU", "default", "First"},
                                        {"zz", "CPU", "default", "default"}};

static void values_of(size_t device, uint32_t values[SP_TREE_VALUES]) {
    for (size_t i = 0; i < SP_TREE_VALUES; i++)
        values[i] = (uint32_t)(100 * (device + 1) + i);
}

static void require_rows(const sp_tree_table *table, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint32_t values[SP_TREE_VALUES];
        values_of(i, values);
        sp_parameters found = sp_tree_table_lookup(table, &devices[i]);
        fuzz_require(sp_tree_table_has(table, &devices[i]));
        fuzz_require(memcmp(found.values, values, sizeof values) == 0);
    }
}

static void require_rows_in_text(const sp_tree_table *table, size_t count) {
    sp_os_memory memory;
    FILE *out = sp_os_memory_open(&memory);
    fuzz_require(out != NULL);
    for (size_t i = 0; i < table->count; i++)
        fputs(table->lines[i].text, out);
    char *text = sp_os_memory_close(&memory);
    fuzz_require(text != NULL);
    sp_tree_table again;
    fuzz_require(sp_tree_table_parse(text, &again, &(sp_error){""}) == SP_OK);
    fuzz_require(again.count == table->count);
    require_rows(&again, count);
    sp_tree_table_free(&again);
    free(text);
}

void fuzz_text(const char *text) {
    sp_tree_table table;
    bool parsed = sp_tree_table_parse(text, &table, &(sp_error){""}) == SP_OK;
    for (size_t i = 0; parsed && i < SP_COUNT(devices); i++) {
        uint32_t values[SP_TREE_VALUES];
        values_of(i, values);
        fuzz_require(sp_tree_table_put(&table, &devices[i], values, &(sp_error){""}) == SP_OK);
        require_rows(&table, i + 1);
        require_rows_in_text(&table, i + 1);
    }
    sp_tree_table_free(&table);
}
