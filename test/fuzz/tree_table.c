#include "formats/tree_table.h"

#include "support/fuzz.h"

void fuzz_text(const char *text) {
    static const sp_device_key devices[] = {{"Acme", "GPU", "R1", "Rocket"},
                                            {"Acme", "GPU", "z", "N\"ew"},
                                            {"zz", "CPU", "default", "default"}};
    sp_tree_table table;
    bool parsed = sp_tree_table_parse(text, &table, &(sp_error){""}) == SP_OK;
    for (size_t i = 0; parsed && i < SP_COUNT(devices); i++) {
        sp_tree_table_put(&table, &devices[i], (uint32_t[SP_TREE_VALUES]){1, 2}, NULL);
        fuzz_require(sp_tree_table_lookup(&table, &devices[i]).count == table.names.count);
    }
    sp_tree_table_free(&table);
}
