/* Seeded sequences of commands on a made-up device whose faults come and go. After each command:
 *
 *   - the saved database sends no call down a path that was seen wrong on it with the same kernels,
 *     unless the other path was wrong too, or nothing can steer it and it was wrong without us too;
 *   - we give no call to a known fault of CLBlast;
 *   - no shape that was tuned before has become slower, unless the command said so. */
#include "base/random.h"
#include "base/text.h"
#include "support/rig.h"
#include "support/unit.h"

enum { SEQUENCES = 40, COMMANDS = 8, MOST_SHAPES = 16 * COMMANDS };

typedef struct history {
    rig *rig;
    uint64_t random;
    sp_problem shapes[MOST_SHAPES];
    double ms[MOST_SHAPES];
    size_t count;
} history;

/* How often each property had something to judge. */
static size_t avoided, announced, guarded, surfaces;

static uint32_t between(history *h, uint32_t low, uint32_t high) {
    return low + sp_random_below(&h->random, high - low + 1);
}

static void inject(history *h) {
    rig_fault fault = {.outcome = between(h, 0, 3) ? SP_WRONG : SP_BROKE};
    fault.path = between(h, 0, 3) ? SP_INDIRECT : SP_DIRECT;
    fault.path = between(h, 0, 7) ? fault.path : SP_GEMV;
    fault.from = between(h, 0, 2) ? 32 * between(h, 1, 12) : between(h, 1, 80);
    fault.to = fault.from + 20 * between(h, 0, 2);
    fault.copy_wpt = fault.path == SP_INDIRECT && !between(h, 0, 3) ? 2 : 0;
    fault.times = between(h, 0, 1) ? 0 : (int)between(h, 1, 3);
    rig_inject(h->rig, fault);
}

static void remember(history *h, uint32_t m, uint32_t n, uint32_t k) {
    h->shapes[h->count++] =
        (sp_problem){.precision = SP_SINGLE, .m = m, .n = n, .k = k, .batch = 1};
}

static void tune_workload(history *h, sp_tuning *tuning) {
    char csv[256] = "m,n,k\n";
    for (uint32_t rows = between(h, 1, 3); rows > 0; rows--) {
        uint32_t m = 32 * between(h, 1, 12), n = between(h, 0, 1) ? m : 1;
        uint32_t k = n == 1 ? 16384 * between(h, 1, 8) : m;
        sp_text_append(csv, sizeof csv, "%u,%u,%u\n", m, n, k);
        remember(h, m, n, k);
    }
    assert_ok(rig_workload(h->rig, csv, tuning));
}

static void tune_plan(history *h, sp_tuning *tuning) {
    static const char *const plans[] = {
        "[{\"kernel\": \"Copy\", \"sizes\": [256], \"parameters\": {\"COPY_WPT\": [2, 4]}}, "
        "{\"kernel\": \"GemmRoutine\"}]",
        "[{\"kernel\": \"Copy\", \"sizes\": [128], \"parameters\": {\"COPY_WPT\": [4]}}]",
        "[{\"kernel\": \"Xgemm\", \"sizes\": [256], \"parameters\": {\"GEMMK\": 0, \"KREG\": 1, "
        "\"KWG\": 16, \"VWM\": 8}}, "
        "{\"kernel\": \"Xgemm\", \"sizes\": [256], \"parameters\": {\"GEMMK\": 1, \"KREG\": 4, "
        "\"KWG\": 1, \"VWM\": 8}}, {\"kernel\": \"GemmRoutine\"}]"};
    uint32_t which = between(h, 0, 2);
    sp_status status = rig_plan(h->rig, which < 2 ? "copy" : "tiles", plans[which], tuning);
    /* Every candidate can fail, and the library's own setting too. */
    assert_true(status == SP_OK || strstr(h->rig->error.message, "no candidate worked"));
}

/* Returns whether the command can say what it changed. */
static bool run_command(history *h, sp_tuning *tuning) {
    uint32_t kind = between(h, 0, 9), step = 32 * between(h, 1, 2), from = 32 * between(h, 1, 4);
    *tuning = (sp_tuning){0};
    if (kind < 4) {
        for (uint32_t size = from; size < from + 6 * step; size += step)
            remember(h, size, size, size);
        assert_ok(rig_sweep(h->rig, from, from + 6 * step, step, (sp_tune_request){0}, tuning));
    } else if (kind < 7) {
        tune_workload(h, tuning);
    } else if (kind < 9) {
        tune_plan(h, tuning);
    } else if (between(h, 0, 1)) {
        sp_problem cube = sp_problem_square(&(sp_problem){.precision = SP_SINGLE}, 2 * from + step);
        rig_validate(h->rig, 1U << SP_GEMM, &cube);
        return false;
    } else {
        rig_import(h->rig, "Xgemm", (const char *[]){RIG_ROTATED_XGEMM, NULL});
        return false;
    }
    return true;
}

static bool was_wrong(const rig *r, const sp_problem *p, int path, const uint64_t *kernels) {
    for (const struct rig_seen *s = r->seen; s < r->seen + r->seen_count; s++)
        if (s->path == path && s->problem.m == p->m && s->problem.n == p->n &&
            s->problem.k == p->k && (!kernels || s->kernels == *kernels))
            return true;
    return false;
}

static void check_safety(const rig *r, const sp_configuration *c, bool overridden) {
    static const char *const risky[] = {"routine=gemm-batched,m=400,n=400,k=401,batch=2",
                                        "routine=gemm-strided-batched,m=900,n=900,k=900,batch=2",
                                        "routine=syrk,m=200,k=64"};
    for (const struct rig_seen *s = r->seen; s < r->seen + r->seen_count; s++) {
        rig_call call = rig_run(r, c, overridden, &s->problem);
        if (call.path != s->path || call.kernels != s->kernels)
            avoided++;
        else if (s->path == SP_GEMV || !was_wrong(r, &s->problem, 1 - s->path, NULL))
            assert_true(!(overridden && sp_routines[s->problem.routine].switches) &&
                        was_wrong(r, &s->problem, call.stock_path, &call.stock_kernels));
    }
    for (size_t i = 0; i < SP_COUNT(risky); i++) {
        sp_problem problem = rig_problem(risky[i]);
        assert_false(rig_run(r, c, overridden, &problem).miscomputed);
    }
    sp_problem update = rig_problem(risky[2]);
    guarded +=
        overridden && sp_policy_assign(&c->policy, &update).decision.obstacle == SP_KNOWN_FAULT;
    surfaces += c->policy.has_surface;
}

static void run_sequence(uint64_t seed) {
    static sp_configuration c;
    static history h;
    h = (history){.rig = rig_create(), .random = seed};
    if (seed % 3 == 0) {
        rig_shape(h.rig);
        h.rig->effort = SP_QUICK;
    }
    for (int command = 0; command < COMMANDS; command++) {
        if (!between(&h, 0, 2))
            inject(&h);
        size_t earlier = h.count;
        sp_tuning tuning;
        bool speaks = run_command(&h, &tuning);
        const sp_changes *said = &tuning.changes;
        if (!tuning.saved)
            h.count = earlier;
        rig_resolve(h.rig, false, &c);
        check_safety(h.rig, &c, false);
        sp_configuration_free(&c);
        rig_resolve(h.rig, true, &c);
        check_safety(h.rig, &c, true);
        for (size_t i = 0; i < h.count; i++) {
            double ms = rig_run(h.rig, &c, true, &h.shapes[i]).ms;
            /* A surface that is not sure of a call leaves it as it is on stock CLBlast. */
            bool on_stock =
                c.policy.has_surface && !sp_policy_assign(&c.policy, &h.shapes[i]).decision.variant;
            if (speaks && i < earlier && ms > h.ms[i] && !on_stock) {
                assert_true(said->old_threshold != said->new_threshold || said->kernels ||
                            said->shapes);
                announced++;
            }
            h.ms[i] = ms;
        }
        sp_configuration_free(&c);
    }
    rig_destroy(h.rig);
}

TEST(no_sequence_of_commands_saves_harm_in_silence) {
    for (uint64_t seed = 1; seed <= SEQUENCES; seed++)
        run_sequence(seed);
    assert_true(avoided > SEQUENCES && announced > 0 && guarded > 0 && surfaces > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_sequence_of_commands_saves_harm_in_silence)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
