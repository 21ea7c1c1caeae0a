#include "base/formats/c_text.h"

#include <string.h>

void sp_c_text_write(FILE *out, const char *text) {
    fputc('"', out);
    for (; *text; text++) {
        unsigned char byte = (unsigned char)*text;
        /* A question mark could start a trigraph. Octal escapes end after three digits. */
        if (strchr("\"\\?", byte))
            fprintf(out, "\\%c", byte);
        else if (byte < ' ' || byte > '~')
            fprintf(out, "\\%03o", byte);
        else
            fputc(byte, out);
    }
    fputc('"', out);
}

const char *sp_c_text_read(const char *source, char *text, size_t size) {
    const char *at = strchr(source, '"');
    if (!at)
        return NULL;
    size_t length = 0;
    for (at++; *at && *at != '"' && length + 1 < size; length++) {
        if (*at == '\\' && strspn(at + 1, "01234567") >= 3) {
            text[length] = (char)((at[1] - '0') << 6 | (at[2] - '0') << 3 | (at[3] - '0'));
            at += 4;
        } else {
            at += *at == '\\' && at[1];
            text[length] = *at++;
        }
    }
    text[length] = '\0';
    return *at == '"' ? at + 1 : NULL;
}
