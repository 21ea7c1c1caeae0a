#ifndef SP_TEST_PROGRAMS_REQUIRE_H
#define SP_TEST_PROGRAMS_REQUIRE_H

#include <err.h>
#include <stdbool.h>

/* Ends a test program with a message unless all is fine. */
static inline void require(bool fine, const char *what) {
    if (!fine)
        errx(1, "%s", what);
}

#endif
