/* Debian's OpenBLAS calls glibc's checking variants of a few functions. These let scripts/cross
 * link it with musl, which lacks them. The names are glibc's, and so are given as symbols. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PRINTS(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

PRINTS(3)
int fortify_fprintf(FILE *out, int level, const char *format, ...) __asm__("__fprintf_chk");
PRINTS(2) int fortify_printf(int level, const char *format, ...) __asm__("__printf_chk");
void *fortify_memset(void *to, int byte, size_t size, size_t room) __asm__("__memset_chk");

int fortify_fprintf(FILE *out, int level, const char *format, ...) {
    (void)level;
    va_list arguments;
    va_start(arguments, format);
    int length = vfprintf(out, format, arguments);
    va_end(arguments);
    return length;
}

int fortify_printf(int level, const char *format, ...) {
    (void)level;
    va_list arguments;
    va_start(arguments, format);
    int length = vprintf(format, arguments);
    va_end(arguments);
    return length;
}

void *fortify_memset(void *to, int byte, size_t size, size_t room) {
    if (size > room)
        abort();
    return memset(to, byte, size);
}
