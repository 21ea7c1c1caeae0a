#include "base/utf8.h"

#include "os/file.h"

#include <string.h>

uint32_t sp_utf8_next(const char **text) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)*text;
    size_t length = *bytes >= 0xF0 ? 4 : *bytes >= 0xE0 ? 3 : 2, have = 1;
    if (*bytes >= 0xC0 && *bytes < 0xF8) {
        uint32_t character = *bytes & (0x7FU >> length);
        for (; have < length && (bytes[have] & 0xC0) == 0x80; have++)
            character = character << 6 | (bytes[have] & 0x3FU);
        bool surrogate = character >= 0xD800 && character <= 0xDFFF;
        if (have == length && character >= least[length] && character <= 0x10FFFF && !surrogate) {
            *text += length;
            return character;
        }
    }
    *text += *bytes != 0;
    return *bytes;
}

void sp_utf8_put(FILE *out, uint32_t character) {
    static const uint32_t leads[] = {0, 0xC0, 0xE0, 0xF0};
    int following = (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
    fputc((int)(leads[following] | character >> 6 * following), out);
    while (following-- > 0)
        fputc((int)(0x80 | (character >> 6 * following & 0x3F)), out);
}

bool sp_utf8_is_valid(const char *text) {
    for (const char *start = text; *text; start = text)
        if (sp_utf8_next(&text) >= 0x80 && text == start + 1)
            return false;
    return true;
}

bool sp_utf8_same(const char *a, const char *b) {
    while (*a || *b)
        if (sp_utf8_next(&a) != sp_utf8_next(&b))
            return false;
    return true;
}

char *sp_utf8_copy(const char *text) {
    if (sp_utf8_is_valid(text))
        return strdup(text);
    sp_os_memory memory;
    for (FILE *out = sp_os_memory_open(&memory); out && *text;)
        sp_utf8_put(out, sp_utf8_next(&text));
    return sp_os_memory_close(&memory);
}
