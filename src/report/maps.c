#include "report/maps.h"

#include <math.h>

/* Both axes run from 1 to 2 to the power of OCTAVES, in STEPS cells to an octave. */
enum { OCTAVES = 12, STEPS = 2, CELLS = OCTAVES * STEPS + 1, CELL = 11, SIDE = CELLS * CELL };
enum { LEFT = 52, TOP = 28, BOTTOM = TOP + SIDE, WIDTH = 380, HEIGHT = BOTTOM + 62 };

static uint32_t size_at(int cell) {
    return (uint32_t)lround(exp2((double)cell / STEPS));
}

/* The distance along an axis. */
static double place_of(double size) {
    return (log2(size) * STEPS + 0.5) * CELL;
}

static int path_at(const sp_policy *policy, int row, int column, uint32_t k) {
    sp_problem problem = {.precision = policy->precision,
                          .m = size_at(row),
                          .n = size_at(column),
                          .k = k,
                          .batch = 1};
    return sp_policy_assign(policy, &problem).path;
}

/* Neighbours on one path share a rectangle. Returns the bit set of the paths. */
static unsigned draw_cells(FILE *out, const sp_policy *policy, uint32_t k) {
    unsigned paths = 0;
    for (int row = 0; row < CELLS; row++) {
        for (int first = 0, end = 1; first < CELLS; first = end++) {
            int path = path_at(policy, row, first, k);
            while (end < CELLS && path_at(policy, row, end, k) == path)
                end++;
            fprintf(out, "<rect class=\"on-%s\" x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\"/>\n",
                    sp_path_names[path], LEFT + first * CELL, BOTTOM - (row + 1) * CELL,
                    (end - first) * CELL, CELL);
            paths |= 1U << path;
        }
    }
    return paths;
}

static void draw_threshold(FILE *out, uint32_t threshold, uint32_t k) {
    double area = pow(threshold, 3) / k, most = exp2(OCTAVES);
    if (area <= 1 || area >= most * most)
        return;
    double low = fmax(area / most, 1), high = fmin(area, most);
    fprintf(out, "<line class=\"alone\" x1=\"%.1f\" y1=\"%.1f\" x2=\"%.1f\" y2=\"%.1f\"/>\n",
            LEFT + place_of(low), BOTTOM - place_of(high), LEFT + place_of(high),
            BOTTOM - place_of(low));
}

static void label(FILE *out, const char *anchor, double x, double y, const char *text) {
    fprintf(out, "<text text-anchor=\"%s\" x=\"%.1f\" y=\"%.1f\">%s</text>\n", anchor, x, y, text);
}

static void draw_axes(FILE *out) {
    for (int octave = 0; octave <= OCTAVES; octave += 3) {
        char text[16];
        snprintf(text, sizeof text, "%d", 1 << octave);
        label(out, "middle", LEFT + place_of(1 << octave), BOTTOM + 15, text);
        label(out, "end", LEFT - 5, BOTTOM - place_of(1 << octave) + 4, text);
    }
    label(out, "start", LEFT + SIDE + 16, BOTTOM + 15, "n");
    label(out, "start", 4, TOP + SIDE / 2.0 - 12, "m");
}

static void draw_legend(FILE *out, unsigned paths) {
    for (int path = 0, x = LEFT - 80; path < SP_PATH_KINDS; path++) {
        if (!(paths >> path & 1))
            continue;
        x += 80;
        fprintf(out, "<rect class=\"on-%s\" x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\"/>\n",
                sp_path_names[path], x, BOTTOM + 24, CELL, CELL);
        label(out, "start", x + CELL + 5, BOTTOM + 34, sp_path_names[path]);
    }
    label(out, "start", 4, HEIGHT - 8, "T alone would go direct below the dashed line.");
}

void sp_map_draw(FILE *out, const sp_policy *policy, uint32_t k) {
    fprintf(out,
            "<svg role=\"img\" aria-label=\"The path at k = %u\" viewBox=\"0 0 %d %d\">\n"
            "<text class=\"title\" x=\"4\" y=\"16\">The path at k = %u</text>\n",
            k, WIDTH, HEIGHT, k);
    unsigned paths = draw_cells(out, policy, k);
    draw_threshold(out, policy->threshold, k);
    draw_axes(out);
    draw_legend(out, paths);
    fputs("</svg>\n", out);
}
