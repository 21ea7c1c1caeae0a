/* Prints seeded calls, each with the path that a database gives it on its first device:
 *
 *     expected_paths DATABASE.json COUNT
 *
 * A line has the routine, m, n, k, the batch, CLBlast's six enums, the traits, the path, and on the
 * indirect path its MWG. The calls that the database has measured come first, with every set of
 * traits. */
#include "base/random.h"
#include "database/arbitrary_shapes.h"
#include "database/configuration.h"
#include "database/files/db_file.h"

#include <stdio.h>
#include <stdlib.h>

static void print_route(const sp_policy *policy, sp_problem p, unsigned traits) {
    sp_problem_set_traits(&p, traits);
    sp_assignment assigned = sp_policy_assign(policy, &p);
    const sp_variant *variant = assigned.decision.variant;
    printf("%s %u %u %u %u %u %u %u %u %u %u %u %s %u\n", sp_routine_names[p.routine], p.m, p.n,
           p.k, p.batch, 101 + p.layout, 111 + p.transa, 111 + p.transb, 141 + p.side, 121 + p.uplo,
           131 + p.diag, sp_problem_traits(&p), sp_path_names[assigned.path],
           assigned.path != SP_INDIRECT       ? 0
           : variant && variant->tiling.known ? variant->tiling.mwg
                                              : policy->stock.tiling.mwg);
}

int main(int argc, char **argv) {
    static sp_configuration c;
    sp_db db;
    if (argc != 3 || sp_db_load(argv[1], &db, NULL) != SP_OK)
        return 2;
    sp_target target = sp_target_recorded(&db, &db.sections->device, SP_SINGLE);
    if (sp_db_resolve(&db, &target, NULL, &c, NULL) != SP_OK)
        return 1;
    for (size_t i = 0; i < c.policy.choice_count * SP_TRAIT_SETS; i++)
        print_route(&c.policy, c.policy.choices[i / SP_TRAIT_SETS].problem, i % SP_TRAIT_SETS);
    uint64_t random = 1;
    for (long left = strtol(argv[2], NULL, 10); left > 0; left--) {
        sp_problem p = sp_shape_draw(sp_shape_range_around(0), SP_SINGLE, &random);
        p.routine = left % 2 ? SP_GEMM : sp_random_below(&random, SP_TRMM + 1);
        p.batch = 1 + sp_random_below(&random, 9);
        for (sp_field field = SP_F_LAYOUT; field <= SP_F_DIAG; field++)
            sp_problem_set(&p, field, sp_random_below(&random, field == SP_F_TRANSA ? 3 : 2));
        p.routine = p.routine == SP_HEMM ? SP_GEMM_STRIDED : p.routine;
        if (left % 7 == 0)
            p.m = 16 + p.m / 32 * 16, p.n = 16 + p.n / 32 * 16, p.k = 16 + p.k / 32 * 16;
        if (left % 11 == 0)
            p.n = p.k = p.m;
        sp_problem_normalize(&p);
        print_route(&c.policy, p, sp_random_below(&random, SP_TRAIT_SETS));
    }
    sp_configuration_free(&c);
    sp_db_free(&db);
    return 0;
}
