#include "report/routines.h"

#include "base/formats/json.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

enum { CELL = 64 };

static double figure(const cJSON *row, const char *key) {
    double value = sp_json_number(row, key);
    return isfinite(value) && value > 0 ? value : 0;
}

static sp_total total_of(const cJSON *row) {
    return (sp_total){figure(row, "calls"), figure(row, "stock_ms"), figure(row, "tuned_ms"),
                      figure(row, "host_ms")};
}

static void put(cJSON *row, const char *key, double value) {
    if (value > 0 && isfinite(value))
        sp_json_put(row, key, cJSON_CreateNumber(sp_text_round(value, 6)));
}

static cJSON *find(const cJSON *rows, const char *routine, const char *precision) {
    cJSON *row;
    cJSON_ArrayForEach(row, rows) {
        if (strcmp(sp_json_text(row, "routine"), routine) == 0 &&
            strcmp(sp_json_text(row, "precision"), precision) == 0)
            break;
    }
    return row;
}

cJSON *sp_routines_find(const cJSON *rows, const cJSON *like) {
    return find(rows, sp_json_text(like, "routine"), sp_json_text(like, "precision"));
}

cJSON *sp_routines_add(cJSON *rows, const char *routine, uint32_t precision, sp_total total) {
    cJSON *row = find(rows, routine, sp_precision_names[precision]);
    if (!row) {
        row = sp_json_append(rows);
        cJSON_AddStringToObject(row, "routine", routine);
        cJSON_AddStringToObject(row, "precision", sp_precision_names[precision]);
    }
    sp_total before = total_of(row);
    put(row, "calls", before.calls + total.calls);
    put(row, "stock_ms", before.stock_ms + total.stock_ms);
    put(row, "tuned_ms", before.tuned_ms + total.tuned_ms);
    put(row, "host_ms", before.host_ms + total.host_ms);
    return row;
}

sp_total sp_routines_sum(const cJSON *rows) {
    sp_total sum = {0};
    double hosted_ms = 0;
    const cJSON *row;
    cJSON_ArrayForEach(row, rows) {
        sp_total t = total_of(row);
        sum = (sp_total){sum.calls + t.calls, sum.stock_ms + t.stock_ms,
                         sum.tuned_ms + (t.tuned_ms > 0 ? t.tuned_ms : t.stock_ms),
                         sum.host_ms + t.host_ms};
        hosted_ms += t.host_ms > 0 ? t.stock_ms : 0;
    }
    sum.host_ms = 2 * hosted_ms > sum.stock_ms ? sum.host_ms * sum.stock_ms / hosted_ms : 0;
    return sum;
}

void sp_routines_finish(cJSON *rows, bool by_share) {
    double all_ms = sp_routines_sum(rows).stock_ms;
    cJSON *row;
    cJSON_ArrayForEach(row, rows) {
        put(row, "share", figure(row, "stock_ms") / all_ms);
        put(row, "speedup", figure(row, "stock_ms") / figure(row, "tuned_ms"));
    }
    for (int left = cJSON_GetArraySize(rows); by_share && left > 0; left--) {
        cJSON *largest = row = rows->child;
        for (int i = 0; i < left; i++, row = row->next)
            largest = figure(row, "share") > figure(largest, "share") ? row : largest;
        cJSON_AddItemToArray(rows, cJSON_DetachItemViaPointer(rows, largest));
    }
}

static void format(char text[CELL], double value, int decimals, const char *unit) {
    if (value > 0 && isfinite(value))
        sp_text_format(text, CELL, "%.*f%s", decimals, value, unit);
    else
        sp_text_copy(text, CELL, "-");
}

static void write_row(const sp_page *page, const char *name, sp_total t, double all_ms,
                      const char *remark) {
    char cells[6][CELL];
    const double times[] = {t.stock_ms, t.tuned_ms, t.host_ms};
    format(cells[0], 100 * t.stock_ms / all_ms, 1, "%");
    format(cells[1], t.calls, 0, "");
    for (size_t i = 0; i < SP_COUNT(times); i++)
        format(cells[2 + i], times[i], times[i] < 10 ? 3 : 1, "");
    format(cells[5], t.stock_ms / t.tuned_ms, 2, "x");
    sp_page_row(
        page,
        (const char *[]){name, cells[0], cells[1], cells[2], cells[3], cells[4], cells[5], remark},
        8);
}

static void name_row(const cJSON *row, char name[CELL]) {
    sp_text_format(name, CELL, "%s %s", sp_json_text(row, "routine"),
                   sp_json_text(row, "precision"));
}

void sp_routines_write(const sp_page *page, const cJSON *rows) {
    sp_total sum = sp_routines_sum(rows);
    bool any_tuned = false;
    const cJSON *row;
    sp_page_table(page, NULL,
                  (const char *[]){"       routine, precision", " share", "  calls", " stock ms",
                                   " tuned ms", "  host ms", "speed-up", "", NULL});
    cJSON_ArrayForEach(row, rows) {
        char name[CELL];
        name_row(row, name);
        any_tuned |= figure(row, "tuned_ms") > 0;
        write_row(page, name, total_of(row), sum.stock_ms,
                  sp_json_true(row, "left_to_stock") ? "stays on stock" : "");
    }
    sum.tuned_ms = any_tuned ? sum.tuned_ms : 0;
    if (cJSON_GetArraySize(rows) > 1)
        write_row(page, "all", sum, sum.stock_ms, "");
    sp_page_table_end(page, false);
}

enum { WIDTH = 520, LEFT = 160, RIGHT = 480, TOP = 48, ROW = 24, BAR = 9 };

/* The axis is logarithmic, from a half to `most`. */
static double x_of(double speedup, double most) {
    return LEFT + (RIGHT - LEFT) * log(2 * fmin(fmax(speedup, 0.5), most)) / log(2 * most);
}

static void draw_bar(FILE *out, const char *style, double speedup, double most, int y) {
    if (!(speedup > 0 && isfinite(speedup)))
        return;
    double from = x_of(1, most), to = x_of(speedup, most);
    fprintf(out,
            "<rect class=\"%s\" x=\"%.1f\" y=\"%d\" width=\"%.1f\" height=\"%d\"/>"
            "<text class=\"small\" x=\"%.1f\" y=\"%d\">%.1f</text>\n",
            style, fmin(from, to), y, fmax(fabs(to - from), 1), BAR, fmax(from, to) + 4,
            y + BAR - 1, speedup);
}

void sp_routines_chart(FILE *out, const cJSON *rows) {
    static const char title[] = "Speed against stock CLBlast";
    double most = 2;
    int y = TOP, bottom = TOP + ROW * cJSON_GetArraySize(rows);
    const cJSON *row;
    cJSON_ArrayForEach(row, rows) {
        sp_total t = total_of(row);
        most = fmax(most, t.tuned_ms > 0 ? t.stock_ms / t.tuned_ms : 0);
        most = fmin(fmax(most, t.host_ms > 0 ? t.stock_ms / t.host_ms : 0), 1024);
    }
    fprintf(out,
            "<svg role=\"img\" aria-label=\"%s\" viewBox=\"0 0 %d %d\">\n"
            "<text class=\"title\" x=\"4\" y=\"16\">%s</text>\n",
            title, WIDTH, bottom + 22, title);
    for (int i = 0; i < 2; i++)
        fprintf(out,
                "<rect class=\"%s\" x=\"%d\" y=\"26\" width=\"18\" height=\"%d\"/>"
                "<text x=\"%d\" y=\"35\">%s</text>\n",
                i ? "host" : "tuned", LEFT + 90 * i, BAR, LEFT + 90 * i + 23,
                i ? "the host's BLAS" : "tuned");
    for (int tick = 1; tick <= most; tick *= 2)
        fprintf(out,
                "<line class=\"%s\" x1=\"%.1f\" y1=\"%d\" x2=\"%.1f\" y2=\"%d\"/>"
                "<text text-anchor=\"middle\" x=\"%.1f\" y=\"%d\">%d×</text>\n",
                tick == 1 ? "level" : "", x_of(tick, most), TOP - 4, x_of(tick, most), bottom,
                x_of(tick, most), bottom + 14, tick);
    cJSON_ArrayForEach(row, rows) {
        char name[CELL];
        sp_total t = total_of(row);
        name_row(row, name);
        fprintf(out, "<text text-anchor=\"end\" x=\"%d\" y=\"%d\">", LEFT - 4, y + BAR + 4);
        sp_page_text(&(sp_page){out, SP_HTML, NULL}, name);
        fputs("</text>\n", out);
        draw_bar(out, "tuned", t.stock_ms / t.tuned_ms, most, y);
        draw_bar(out, "host", t.stock_ms / t.host_ms, most, y + BAR + 1);
        y += ROW;
    }
    fputs("</svg>\n", out);
}
