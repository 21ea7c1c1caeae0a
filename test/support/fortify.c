/* Debian's OpenBLAS calls glibc's checking variants of a few functions. These let scripts/cross
 * link it with musl, which lacks them. The names are glibc's, and so are given as symbols. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Defines a function like printf, with these parameters before its format. */
#define PRINTER(name, format_at, call, ...)                                                        \
    __attribute__((format(printf, format_at, (format_at) + 1))) int fortify_##name(                \
        __VA_ARGS__, const char *format, ...) __asm__("__" #name "_chk");                          \
    int fortify_##name(__VA_ARGS__, const char *format, ...) {                                     \
        (void)level;                                                                               \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        int length = call;                                                                         \
        va_end(arguments);                                                                         \
        return length;                                                                             \
    }

PRINTER(fprintf, 3, vfprintf(out, format, arguments), FILE *out, int level)
PRINTER(printf, 2, vprintf(format, arguments), int level)
PRINTER(sprintf, 4, vsnprintf(to, room, format, arguments), char *to, int level, size_t room)
PRINTER(snprintf, 5, vsnprintf(to, size < room ? size : room, format, arguments), char *to,
        size_t size, int level, size_t room)

void *fortify_memset(void *to, int byte, size_t size, size_t room) __asm__("__memset_chk");
void *fortify_memset(void *to, int byte, size_t size, size_t room) {
    if (size > room)
        abort();
    return memset(to, byte, size);
}
