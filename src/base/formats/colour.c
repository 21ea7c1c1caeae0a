#include "base/formats/colour.h"

#include <stdlib.h>
#include <string.h>

/* The length of the control sequence that starts the text, or 0. */
static size_t code_length(const char *text) {
    if (*text != '\033')
        return 0;
    /* `tput sgr0` also resets the character set. */
    if (strncmp(text + 1, "(B", 2) == 0)
        return 3;
    if (text[1] != '[')
        return 0;
    size_t last = 2 + strspn(text + 2, "0123456789;:?");
    return text[last] >= '@' && text[last] <= '~' ? last + 1 : 0;
}

char *sp_without_colour(const char *text) {
    char *plain = malloc(strlen(text) + 1), *end = plain;
    if (!plain)
        return NULL;
    while (*text) {
        size_t length = code_length(text);
        if (length)
            text += length;
        else
            *end++ = *text++;
    }
    *end = '\0';
    return plain;
}
