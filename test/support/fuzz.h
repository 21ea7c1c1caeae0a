/* What a fuzz target defines: every parser takes text. */
#ifndef SP_TEST_SUPPORT_FUZZ_H
#define SP_TEST_SUPPORT_FUZZ_H

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

void fuzz_text(const char *text);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline void fuzz_require(int holds) {
    if (!holds)
        abort();
}

#endif
