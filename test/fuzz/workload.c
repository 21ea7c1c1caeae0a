#include "input/workload_csv.h"
#include "os/file.h"
#include "support/fuzz.h"

/* What was read can be written, and read again. */
void fuzz_text(const char *text) {
    sp_problem pattern = {.precision = SP_SINGLE};
    sp_workload first = {0}, second = {0};
    if (sp_workload_parse(text, &pattern, &first, &(sp_error){""}) == SP_OK) {
        sp_os_memory memory;
        FILE *out = sp_os_memory_open(&memory);
        sp_workload_write(out, &first);
        char *written = sp_os_memory_close(&memory);
        fuzz_require(sp_workload_parse(written, &pattern, &second, NULL) == SP_OK &&
                     second.count == first.count);
        fuzz_require(memcmp(first.calls, second.calls, first.count * sizeof(sp_call)) == 0);
        free(written);
    }
    sp_workload_free(&first);
    sp_workload_free(&second);
}
