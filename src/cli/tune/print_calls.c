#include "base/formats/json.h"
#include "base/text.h"
#include "cli/terminal.h"
#include "cli/tune/tune.h"

static void print_call(const cJSON *call) {
    printf("%-20s %9s %9.0f %9.0f %9.0f %9.0f %6.0f %6s %6s %6s", sp_json_text(call, "routine"),
           sp_json_text(call, "precision"), sp_json_number(call, "m"), sp_json_number(call, "n"),
           sp_json_number(call, "k"), sp_json_number(call, "count"), sp_json_number(call, "batch"),
           sp_json_text(call, "layout"), sp_json_text(call, "transa"),
           sp_json_text(call, "transb"));
    for (sp_field field = SP_F_SIDE; field <= SP_F_DIAG; field++) {
        const char *name = sp_field_names[field];
        if (sp_json_get(call, name))
            printf(" %s=%s", name, sp_json_text(call, name));
    }
    printf("%s%s%s\n", sp_json_get(call, "beta") ? " beta=0" : "",
           sp_json_true(call, "has_offsets") ? " has_offsets" : "",
           sp_json_true(call, "padded_ld") ? " padded_ld" : "");
}

void print_calls(const cJSON *document) {
    const cJSON *calls = sp_json_get(document, "calls"), *notes = sp_json_get(document, "notes"),
                *item;
    printf("%-20s %9s %9s %9s %9s %9s %6s %6s %6s %6s\n", "routine", "precision", "m", "n", "k",
           "count", "batch", "layout", "transa", "transb");
    cJSON_ArrayForEach(item, calls) print_call(item);
    int count = cJSON_GetArraySize(calls);
    printf("\n%d distinct call%s. Nothing was measured, or checked against a device's memory.\n",
           count, sp_plural((uint64_t)count));
    cJSON_ArrayForEach(item, notes) terminal_print("%s\n", item->valuestring);
}
