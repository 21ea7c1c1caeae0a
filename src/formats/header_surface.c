#include "formats/header_surface.h"

void sp_surface_write_c(FILE *out, const switchpoint_surface *s) {
    const switchpoint_tiles *t = &s->tiles;
    fprintf(out, "{{%lu, %lu, %lu, %lu, %lu, {%lu, %lu, %lu}}, {", t->m, t->n, t->k, t->rotated,
            t->direct, t->gemv_block[0], t->gemv_block[1], t->gemv_block[2]);
    for (int path = 0; path < SWITCHPOINT_PATHS; path++) {
        fputs(path ? ",\n        {" : "\n        {", out);
        for (int term = 0; term < SWITCHPOINT_TERMS; term++)
            fprintf(out, "%s%.17g", term ? ", " : "", s->weights[path][term]);
        fputc('}', out);
    }
    fprintf(out, "},\n        %.17g, %.17g, %lu, %lu, %lu, %lu}", s->margin, s->gemv_margin,
            s->gemv_up_to, s->untuned, s->low, s->high);
}
