/* The terminal chart: direct time over indirect time on a logarithmic axis, a column per size. */
#include "base/formats/json.h"
#include "cli/print.h"
#include "cli/terminal.h"

#include <math.h>
#include <string.h>

enum { HALF = 3, ROWS = 2 * HALF + 1, WIDTH = 62 };

static double log_gain(const cJSON *size) {
    double direct = sp_json_number(size, "direct_ms"),
           indirect = sp_json_number(size, "indirect_ms");
    return direct > 0 && indirect > 0 ? log(direct / indirect) : (double)NAN;
}

static void print_row(const char *cells, int row, double reach) {
    const char *colour = row < HALF ? "\033[34m" : row > HALF ? "\033[33m" : "";
    if (row % HALF == 0)
        printf("%5.1fx ", row == HALF ? 1 : exp(reach));
    else
        printf("%7s", "");
    for (; *cells; cells++) {
        if (*cells == 'o' && *colour && terminal_has_colour())
            printf("%so\033[0m", colour);
        else
            putchar(*cells);
    }
    puts(row == 0 ? " indirect" : row == ROWS - 1 ? " direct" : "");
}

void print_chart(const cJSON *result) {
    const cJSON *sizes = sp_json_get(result, "sizes"), *size;
    int count = cJSON_GetArraySize(sizes), width = count <= WIDTH / 2 ? 2 * count - 1 : WIDTH,
        index = 0;
    if (count < 2)
        return;
    double reach = log(1.5), last = 0;
    cJSON_ArrayForEach(size, sizes) reach = fmax(reach, fabs(log_gain(size)));
    char cells[ROWS][WIDTH + 1] = {{0}};
    for (int row = 0; row < ROWS; row++)
        memset(cells[row], row == HALF ? '-' : ' ', (size_t)width);
    cJSON_ArrayForEach(size, sizes) {
        int column = index++ * (width - 1) / (count - 1);
        last = sp_json_number(size, "size");
        const char *chosen = sp_json_get(result, "grid_value") ? "grid_value" : "value";
        for (int row = 0; row < ROWS && last == sp_json_number(result, chosen); row++)
            cells[row][column] = '|';
        if (!isnan(log_gain(size)))
            cells[HALF - lround(HALF * log_gain(size) / reach)][column] = 'o';
        else if (sp_json_true(size, "measured"))
            cells[HALF][column] = 'x';
    }
    puts("\nHow much faster the winner is (| is T):");
    for (int row = 0; row < ROWS; row++)
        print_row(cells[row], row, reach);
    printf("%7s%-6.0f%*.0f\n", "", sp_json_number(sizes->child, "size"), width > 6 ? width - 6 : 0,
           last);
}
