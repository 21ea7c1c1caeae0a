#include "support/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = strndup((const char *)data, size);
    fuzz_require(text != NULL);
    fuzz_text(text);
    free(text);
    return 0;
}
