#include "report/charts.h"

#include "base/embedded.h"
#include "base/formats/json.h"
#include "base/text.h"
#include "report/markup.h"

#include <math.h>
#include <string.h>

enum { WIDTH = 380, HEIGHT = 290, LEFT = 44, RIGHT = 366, TOP = 56, BOTTOM = 224, TICKS = 4 };

typedef struct chart {
    FILE *out;
    const cJSON *result;
    double first, last; /* sizes */
    double low, high;   /* values */
    bool logarithmic, without_thresholds;
} chart;

/* The value of one item, or NaN. */
typedef double value_of(const cJSON *item, const char *path);

static double number(const cJSON *item, const char *path, const char *suffix) {
    char key[64];
    sp_text_format(key, sizeof key, "%s%s", path, suffix);
    return cJSON_GetNumberValue(sp_json_get(item, key));
}

static double gflops(const cJSON *size, const char *path) {
    return number(size, path, "_gflops");
}

static double ratio(const cJSON *size, const char *path) {
    (void)path;
    return number(size, "indirect", "_ms") / number(size, "direct", "_ms");
}

static double score(const cJSON *candidate, const char *path) {
    (void)path;
    return fmax(number(candidate, "score", ""), 0.001);
}

static double x_of(const chart *c, double size) {
    double share = c->last > c->first ? (size - c->first) / (c->last - c->first) : 0.5;
    return LEFT + 6 + (RIGHT - LEFT - 12) * fmin(fmax(share, 0), 1);
}

static double y_of(const chart *c, double value) {
    double share = c->logarithmic ? log(value / c->low) / log(c->high / c->low)
                                  : (value - c->low) / (c->high - c->low);
    return BOTTOM - (BOTTOM - TOP) * share;
}

static void line(const chart *c, const char *style, double x1, double y1, double x2, double y2) {
    fprintf(c->out, "<line class=\"%s\" x1=\"%.1f\" y1=\"%.1f\" x2=\"%.1f\" y2=\"%.1f\"/>\n", style,
            x1, y1, x2, y2);
}

static void label(const chart *c, const char *style, const char *anchor, double x, double y,
                  const char *text) {
    fprintf(c->out, "<text class=\"%s\" text-anchor=\"%s\" x=\"%.1f\" y=\"%.1f\">", style, anchor,
            x, y);
    sp_page_text(&(sp_page){c->out, SP_HTML, NULL}, text);
    fputs("</text>\n", c->out);
}

static void marker(const chart *c, const char *path, double x, double y) {
    if (strcmp(path, "direct") == 0)
        fprintf(c->out, "<rect x=\"%.1f\" y=\"%.1f\" width=\"5\" height=\"5\"/>\n", x - 2.5,
                y - 2.5);
    else
        fprintf(c->out, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"2.8\"/>\n", x, y);
}

static void level(const chart *c, const char *style, double value) {
    char text[32];
    sp_text_format(text, sizeof text, value < 1000 ? "%.3g" : "%.0f", value);
    line(c, style, LEFT, y_of(c, value), RIGHT, y_of(c, value));
    label(c, "", "end", LEFT - 5, y_of(c, value) + 4, text);
}

/* The least of 1, 2 or 5 times a power of ten that is no smaller. */
static double round_up(double value) {
    double power = pow(10, floor(log10(value))), leading = value / power;
    return power * (leading <= 1 ? 1 : leading <= 2 ? 2 : leading <= 5 ? 5 : 10);
}

static void threshold(const chart *c, const char *key, const char *style, double y) {
    double value = sp_json_number(c->result, key), x = x_of(c, value);
    if (value <= 0 || c->without_thresholds)
        return;
    char text[64];
    bool outside = value < c->first || value > c->last, left = x < (LEFT + RIGHT) / 2.0;
    sp_text_format(text, sizeof text, "%s T %.0f%s", style, value,
                   outside ? " (off the chart)" : "");
    if (!outside)
        line(c, style, x, y - 9, x, BOTTOM);
    label(c, style, left ? "start" : "end", x + (left ? 4 : -4), y, text);
}

static chart begin(FILE *out, const cJSON *result, const char *title, const char *caption,
                   const char *device) {
    const cJSON *sizes = sp_json_get(result, "sizes"), *size;
    chart c = {out,   result, sp_json_number(cJSON_GetArrayItem(sizes, 0), "size"), 0, 0, 1,
               false, false};
    cJSON_ArrayForEach(size, sizes) c.last = sp_json_number(size, "size");
    fprintf(out, "<svg %srole=\"img\" aria-label=\"",
            device ? "xmlns=\"http://www.w3.org/2000/svg\" width=\"570\" " : "");
    sp_page_text(&(sp_page){out, SP_HTML, NULL}, title);
    fprintf(out, "\" viewBox=\"0 0 %d %d\">\n", WIDTH, HEIGHT + (device ? 18 : 0));
    if (device) {
        char text[512];
        fprintf(out, "<style>\n%s</style>\n", sp_embedded_report_style);
        sp_text_format(text, sizeof text, "%s on %s", sp_json_text(result, "label"), device);
        label(&c, "", "start", 4, HEIGHT + 10, text);
    }
    label(&c, "title", "start", 4, 16, title);
    label(&c, "", "start", 4, HEIGHT - 8, caption);
    return c;
}

/* The size axis with its skipped and failed sizes, and both thresholds. */
static void frame(const chart *c) {
    double step = exp2(ceil(log2(fmax((c->last - c->first) / TICKS, 1))));
    for (int i = 0; i <= TICKS && (ceil(c->first / step) + i) * step <= c->last; i++) {
        char text[32];
        double size = (ceil(c->first / step) + i) * step;
        sp_text_format(text, sizeof text, "%.0f", size);
        label(c, "", "middle", x_of(c, size), BOTTOM + 23, text);
    }
    label(c, "", "end", LEFT - 10, BOTTOM + 23, "size");
    const cJSON *sizes = sp_json_get(c->result, "sizes"), *size;
    cJSON_ArrayForEach(size, sizes) {
        double x = x_of(c, sp_json_number(size, "size"));
        if (!sp_json_true(size, "measured"))
            line(c, "skipped", x, BOTTOM + 3, x, BOTTOM + 9);
        else if (isnan(ratio(size, "")))
            label(c, "failed", "middle", x, BOTTOM + 11, "×");
    }
    threshold(c, "previous", "old", TOP - 7);
    threshold(c, "value", "new", TOP - 21);
}

static void series(const chart *c, const cJSON *items, const char *x_key, value_of *value,
                   const char *path) {
    const cJSON *item;
    fprintf(c->out, "<g class=\"%s\"><polyline points=\"", path);
    cJSON_ArrayForEach(item, items) if (isfinite(value(item, path))) fprintf(
        c->out, "%.1f,%.1f ", x_of(c, sp_json_number(item, x_key)), y_of(c, value(item, path)));
    fputs("\"/>\n", c->out);
    cJSON_ArrayForEach(item, items) {
        double x = x_of(c, sp_json_number(item, x_key)), best = value(item, path);
        double slowest = best * number(item, path, "_ms") / number(item, path, "_max_ms");
        if (isfinite(slowest))
            line(c, "", x, y_of(c, best), x, y_of(c, slowest));
        if (sp_json_true(item, "unsafe"))
            label(c, "failed", "middle", x, y_of(c, best) + 4, "×");
        else if (isfinite(best))
            marker(c, path, x, y_of(c, best));
    }
    fputs("</g>\n", c->out);
}

static const char *const paths[] = {"indirect", "direct"};

/* Draws the GFLOPS under the keys of both paths, and calls them by these names. Ends the chart. */
static void draw_speeds(chart c, const cJSON *sizes, const char *const names[2]) {
    FILE *out = c.out;
    const cJSON *size;
    double most = 1e-6;
    cJSON_ArrayForEach(size, sizes) most =
        fmax(most, fmax(gflops(size, paths[0]), gflops(size, paths[1])));
    double step = round_up(most / TICKS);
    c.high = step * ceil(most / step);
    for (int i = 0; i <= TICKS && i * step <= c.high * 1.001; i++)
        level(&c, "", i * step);
    frame(&c);
    for (int i = 0; i < 2; i++) {
        double x = LEFT + 100 * i, y = BOTTOM + 38;
        series(&c, sizes, "size", gflops, paths[i]);
        fprintf(out, "<g class=\"%s\"><polyline points=\"%.0f,%.0f %.0f,%.0f\"/>", paths[i], x, y,
                x + 26, y);
        marker(&c, paths[i], x + 13, y);
        fputs("</g>\n", out);
        label(&c, "", "start", x + 31, y + 4, names[i]);
    }
    fputs("</svg>\n", out);
}

void sp_chart_speed(FILE *out, const cJSON *result, const char *device) {
    chart c = begin(out, result, "GFLOPS of each path",
                    "Bars: to the slowest sample. Ticks: skipped. ×: failed.", device);
    draw_speeds(c, sp_json_get(result, "sizes"), paths);
}

/* Adds the speed of each size on the path that T gives it, under `key`. */
static void add_curve(cJSON *points, const cJSON *result, double value, const char *key) {
    const cJSON *sizes = sp_json_get(result, "sizes"), *size;
    cJSON_ArrayForEach(size, sizes) {
        cJSON *point = sp_json_append(points);
        cJSON_AddNumberToObject(point, "size", sp_json_number(size, "size"));
        cJSON_AddNumberToObject(point, key,
                                gflops(size, paths[sp_json_number(size, "size") < value]));
    }
}

void sp_chart_gain(FILE *out, const cJSON *stock, const cJSON *tuned, double value) {
    char title[256];
    sp_text_format(title, sizeof title, "%s: GFLOPS, stock and tuned",
                   sp_json_text(tuned, "label"));
    cJSON *points = cJSON_CreateArray();
    add_curve(points, tuned, value, "indirect_gflops");
    add_curve(
        points, stock,
        sp_json_number(stock, sp_json_get(stock, "library_value") ? "library_value" : "previous"),
        "direct_gflops");
    chart c = begin(out, tuned, title, "Square sizes. Ticks: skipped. ×: failed.", NULL);
    c.without_thresholds = true;
    draw_speeds(c, points, (const char *[]){"tuned", "stock"});
    cJSON_Delete(points);
}

void sp_chart_ratio(FILE *out, const cJSON *result) {
    chart c = begin(out, result, "Indirect time over direct time",
                    "Above 1 the direct path wins, below 1 the indirect.", NULL);
    const cJSON *sizes = sp_json_get(result, "sizes"), *size;
    double reach = 1;
    cJSON_ArrayForEach(size, sizes) reach = fmax(reach, ceil(fabs(log2(ratio(size, "")))));
    c.logarithmic = true;
    c.high = exp2(reach);
    c.low = 1 / c.high;
    level(&c, "", c.low);
    level(&c, "", c.high);
    level(&c, "level", 1);
    frame(&c);
    series(&c, sizes, "size", ratio, "plain");
    fputs("</svg>\n", out);
}

void sp_chart_score(FILE *out, const cJSON *result) {
    chart c = begin(out, result, "Score of each candidate T",
                    "CLBlast's score: lower is better. ×: meets a failure.", NULL);
    c.logarithmic = true;
    c.low = 0.001;
    c.high = 200;
    for (int power = -3; power <= 2; power++)
        level(&c, "", pow(10, power));
    frame(&c);
    series(&c, sp_json_get(result, "candidates"), "value", score, "plain");
    fputs("</svg>\n", out);
}
