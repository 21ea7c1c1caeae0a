/* Stands in for libFuzzer: feeds each file, then seeded cuts and mutations of it. */
#include "base/file.h"
#include "base/random.h"
#include "support/fuzz.h"

int main(int argc, char **argv) {
    static const char odd[] = "\"\\,;{}[]:\n\r-.0e9|x ";
    uint64_t state = 1;
    for (int i = 1; i < argc; i++) {
        char *text;
        fuzz_require(sp_file_read(argv[i], SP_MEGABYTES(1), &text, NULL) == SP_OK);
        uint32_t size = (uint32_t)strlen(text);
        LLVMFuzzerTestOneInput((uint8_t *)text, size);
        for (int round = 0; round < 200; round++) {
            uint32_t at = sp_random_below(&state, size);
            char kept = text[at];
            text[at] = odd[sp_random_below(&state, sizeof odd)];
            LLVMFuzzerTestOneInput((uint8_t *)text, size);
            text[at] = kept;
        }
        free(text);
    }
    return argc < 2;
}
