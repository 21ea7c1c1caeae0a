#include "report/junit.h"

#include "base/formats/json.h"
#include "base/text.h"
#include "report/markup.h"

#include <string.h>

enum { MESSAGE = 4096 };

/* A test without a message has passed. */
static void add_test(cJSON *tests, const char *group, const char *name, const char *message) {
    const char *const members[][2] = {{"classname", group}, {"name", name}, {"message", message}};
    sp_json_add_texts(sp_json_append(tests), members, SP_COUNT(members));
}

static void attribute(FILE *out, const cJSON *test, const char *key) {
    fprintf(out, " %s=\"", key);
    sp_page_text(&(sp_page){out, SP_HTML, NULL}, sp_json_text(test, key));
    fputc('"', out);
}

/* Deletes the tests. */
static void write_suite(FILE *out, const char *name, cJSON *tests) {
    const cJSON *test;
    int failures = 0;
    cJSON_ArrayForEach(test, tests) failures += *sp_json_text(test, "message") != '\0';
    fprintf(out,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n<testsuite "
            "name=\"switchpoint %s\" tests=\"%d\" failures=\"%d\" errors=\"0\">\n",
            name, cJSON_GetArraySize(tests), failures);
    cJSON_ArrayForEach(test, tests) {
        fputs("<testcase", out);
        attribute(out, test, "classname");
        attribute(out, test, "name");
        if (*sp_json_text(test, "message")) {
            fputs("><failure", out);
            attribute(out, test, "message");
            fputs("/></testcase", out);
        }
        fputs(*sp_json_text(test, "message") ? ">\n" : "/>\n", out);
    }
    fputs("</testsuite>\n</testsuites>\n", out);
    cJSON_Delete(tests);
}

static void add_cells(cJSON *tests, const cJSON *cells, const cJSON *groups) {
    static const char *const keys[] = {"routine", "precision", "path"};
    const cJSON *cell, *group;
    cJSON_ArrayForEach(cell, cells) {
        char name[64], message[MESSAGE] = "";
        if (sp_json_number(cell, "failures") > 0)
            sp_text_format(message, MESSAGE, "%.0f of %.0f cases failed.",
                           sp_json_number(cell, "failures"), sp_json_number(cell, "cases"));
        cJSON_ArrayForEach(group, groups) {
            const cJSON *smallest = sp_json_get(group, "smallest");
            bool own = true;
            for (size_t i = 0; i < SP_COUNT(keys); i++)
                own &= strcmp(sp_json_text(group, keys[i]), sp_json_text(cell, keys[i])) == 0;
            if (own)
                sp_text_append(message, MESSAGE, " %s (%s)", sp_json_text(smallest, "cause"),
                               sp_json_text(smallest, "command"));
        }
        sp_text_format(name, sizeof name, "precision %s, %s path", sp_json_text(cell, "precision"),
                       sp_json_text(cell, "path"));
        add_test(tests, sp_json_text(cell, "routine"), name, message);
    }
}

void sp_junit_validation(FILE *out, const cJSON *document) {
    cJSON *tests = cJSON_CreateArray();
    add_cells(tests, sp_json_get(document, "results"), sp_json_get(document, "groups"));
    add_cells(tests, sp_json_get(document, "gemv_results"), sp_json_get(document, "groups"));
    if (!sp_json_true(document, "complete"))
        add_test(tests, "validate", "complete", "The validation was cut short.");
    write_suite(out, "validate", tests);
}

void sp_junit_comparison(FILE *out, const cJSON *document) {
    static const char *const lists[] = {"paths", "cases", "new_failures"};
    cJSON *tests = cJSON_CreateArray();
    for (size_t i = 0; i < SP_COUNT(lists); i++) {
        const cJSON *items = sp_json_get(document, lists[i]), *item;
        cJSON_ArrayForEach(item, items) {
            char name[MESSAGE], message[MESSAGE] = "";
            sp_text_format(name, MESSAGE, "%s, %s path",
                           sp_json_text(item, sp_json_get(item, "case") ? "case" : "label"),
                           sp_json_text(item, "path"));
            if (!sp_json_get(item, "verdict"))
                sp_text_format(message, MESSAGE, "%s: %s", sp_json_text(item, "outcome"),
                               sp_json_text(item, "cause"));
            else if (strcmp(sp_json_text(item, "verdict"), "slower") == 0)
                sp_text_format(message, MESSAGE, "It takes %.2f times as long (%.2f to %.2f).",
                               sp_json_number(item, "ratio"), sp_json_number(item, "low"),
                               sp_json_number(item, "high"));
            add_test(tests, lists[i], name, message);
        }
    }
    if (!cJSON_GetArraySize(sp_json_get(document, "new_failures")))
        add_test(tests, "new_failures", "none", "");
    write_suite(out, "compare", tests);
}
