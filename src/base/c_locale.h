/* Code that runs inside other programs reads and writes numbers as C does, whatever their locale.
 */
#ifndef SP_BASE_C_LOCALE_H
#define SP_BASE_C_LOCALE_H

#include <locale.h>

/* Switches this thread alone. */
static inline locale_t sp_c_locale_enter(void) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    return plain ? uselocale(plain) : (locale_t)0;
}

static inline void sp_c_locale_leave(locale_t before) {
    if (before)
        freelocale(uselocale(before));
}

#endif
