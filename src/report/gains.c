#include "report/gains.h"

#include "base/formats/json.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

static void add(cJSON *gains, const char *label, double speedup, const char *base,
                const char *where) {
    if (!(speedup > 0 && isfinite(speedup)))
        return;
    cJSON *item = sp_json_append(gains);
    cJSON_AddStringToObject(item, "label", label);
    sp_json_add_rounded(item, "speedup", speedup, 4);
    sp_json_put_text(item, "over", "%s, %s", base, where);
}

/* With tuned kernels on both sides, only the choice of path differs from stock CLBlast. */
static const char *base_of(const cJSON *result, bool stock_value) {
    if (!stock_value)
        return "the T before it";
    return *sp_json_text(result, "kernel_parameters") ? "stock CLBlast's T with the tuned kernels"
                                                      : "stock CLBlast";
}

static void add_sweep(cJSON *gains, const cJSON *result) {
    const cJSON *gain = sp_json_get(result, "gain"), *surface = sp_json_get(result, "surface");
    const char *label = sp_json_text(result, "label");
    bool stock = sp_json_get(gain, "over_stock");
    add(gains, label, sp_json_number(gain, stock ? "over_stock" : "mean"), base_of(result, stock),
        "on average over the square sizes");
    if (sp_json_number(surface, "held_out") > 0)
        add(gains, label,
            (1 + sp_json_number(surface, "regret_of_untuned")) /
                (1 + sp_json_number(surface, "regret")),
            base_of(result, true), "on other shapes under 'switchpoint run'");
}

static void add_result(cJSON *gains, const cJSON *result, bool compared) {
    const cJSON *totals = sp_json_get(result, "total_ms"),
                *winner = cJSON_GetArrayItem(sp_json_get(result, "winners"), 0);
    double best = sp_json_number(totals, sp_json_get(totals, "best")        ? "best"
                                         : sp_json_get(totals, "with_gemv") ? "with_gemv"
                                                                            : "per_shape");
    if (winner && !compared) {
        char base[128], step[32];
        sp_text_format(base, sizeof base, "with CLBlast's own %s parameters",
                       sp_json_text(result, "kernel"));
        sp_text_format(step, sizeof step, "in step %.0f", sp_json_number(result, "step"));
        add(gains, sp_json_text(result, "label"), sp_json_number(winner, "speedup"), base, step);
    } else if (totals && !compared) {
        add(gains, sp_json_text(result, "label"), sp_json_number(totals, "previous") / best,
            base_of(result,
                    sp_json_number(result, "previous") == sp_json_number(result, "library_value")),
            "on the workload's calls");
    } else if (!compared && strcmp(sp_json_text(result, "kind"), "sweep") == 0) {
        add_sweep(gains, result);
    }
}

void sp_gains_json(const cJSON *document, cJSON *gains) {
    const cJSON *rows = sp_json_get(document, "comparison"),
                *results = sp_json_get(document, "results"), *item;
    if (sp_json_get(document, "routines") || cJSON_IsFalse(sp_json_get(document, "saved")))
        return;
    cJSON_ArrayForEach(item, rows) if (!sp_json_true(item, "left_to_stock"))
        add(gains, sp_json_text(item, "label"), sp_json_number(item, "speedup"), "stock CLBlast",
            "timed side by side");
    cJSON_ArrayForEach(item, results) if (sp_json_true(item, "complete"))
        add_result(gains, item, rows != NULL);
}
