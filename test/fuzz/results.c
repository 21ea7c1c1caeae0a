#include "base/utf8.h"
#include "database/files/db_file.h"
#include "database/files/header.h"
#include "database/files/results_reader.h"
#include "os/file.h"
#include "support/fuzz.h"

/* Whatever is imported makes a header, and a database in UTF-8 that opens again with all its
 * results. */
void fuzz_text(const char *text) {
    sp_db db, again;
    sp_results_form form;
    char *copy = strdup(text);
    sp_given given = {.values = {[SP_GIVEN_VENDOR] = "Acme"}};
    sp_status status = sp_results_import(copy, &given, NULL, &db, &(sp_error){""});
    free(copy);
    if (status != SP_OK)
        return;
    sp_os_memory memory;
    FILE *out = sp_os_memory_open(&memory);
    fuzz_require(sp_db_merge(&db, NULL) == SP_OK && sp_db_write(out, &db, true, NULL) == SP_OK);
    char *written = sp_os_memory_close(&memory);
    fuzz_require(sp_utf8_is_valid(written) &&
                 sp_results_parse(written, &again, &form, NULL) == SP_OK &&
                 sp_db_results(&again) == sp_db_results(&db));
    sp_header_write(sp_os_memory_open(&memory), &db, NULL, NULL);
    free(sp_os_memory_close(&memory));
    free(written);
    sp_db_free(&again);
    sp_db_free(&db);
}
