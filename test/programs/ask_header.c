/* Prints the path that a generated header gives each call that test/programs/expected_paths.c has
 * printed, on the device of the header's first table. */
#include "switchpoint_db.h"

#include <stdio.h>
#include <stdlib.h>

int main(void) {
    const switchpoint_table *t = switchpoint_tables;
    const switchpoint_row *row =
        switchpoint_lookup(t->type, t->vendor, t->architecture, t->name, "GemmRoutine", 32);
    const char *names[] = {"direct", "indirect", "gemv"};
    for (char line[256]; fgets(line, sizeof line, stdin);) {
        char *rest = line + strcspn(line, " ");
        size_t v[11];
        *rest++ = '\0';
        for (size_t i = 0; i < sizeof v / sizeof *v; i++)
            v[i] = strtoul(rest, &rest, 10);
        switchpoint_call c = {line,      v[0],      v[1],      v[2],      v[3],     (int)v[4],
                              (int)v[5], (int)v[6], (int)v[7], (int)v[8], (int)v[9]};
        puts(names[switchpoint_path(row, &c, (int)v[10], 1)]);
    }
    return 0;
}
