#include "search/surface/range.h"

#include "base/random.h"
#include "runtime/choose.h"

#include <math.h>

static const double LONGEST_SIDE = 1e6, USUAL_BATCH = 16, LARGEST_BATCH = 1e4;
/* PoCL compiles a kernel again for a grid with a side above 65,535. Only k and the length of a sum
 * need to go past that. */
static const double LONGEST_OF_OUTPUT = 6e4;
/* Filling and checking more elements than these takes the host longer than most calls. */
static const double FOOTPRINT = 6e6;
static const double SAMPLE_MS = 1.5, ELEMENT_MS = 3e-6;
enum { ROUND_SIZE = 64, FEW_CORNERS = 4 };

static bool is_within(const sp_problem *problem, sp_shape_range range) {
    sp_call_key key = sp_problem_shape(problem).key;
    return sp_volume_of(&key) <= range.volume &&
           sp_footprint_of(&key) <= fmax(FOOTPRINT, 3 * pow(range.volume, 2.0 / 3));
}

/* A routine ignores the options that it lacks. */
static sp_problem with_options(sp_problem problem, uint64_t *random) {
    for (sp_field field = SP_F_LAYOUT; field <= SP_F_DIAG; field++)
        sp_problem_set(&problem, field, sp_random_below(random, 2));
    unsigned traits = sp_random_below(random, 2) ? SP_BETA_ZERO : 0;
    /* Offsets cause no extra copy in a batch, and could meet a known fault of CLBlast. */
    if (sp_random_below(random, 4) == 0 && !sp_problem_uses(&problem, SP_F_BATCH))
        traits |= sp_random_below(random, 2) ? SP_HAS_OFFSETS : SP_PADDED_LD;
    sp_problem_set_traits(&problem, traits);
    return problem;
}

static double longest_of(const sp_problem *pattern, sp_field field) {
    return field == SP_F_BATCH                                             ? LARGEST_BATCH
           : field == SP_F_K || SP_REDUCING & SP_ROUTINE(pattern->routine) ? LONGEST_SIDE
                                                                           : LONGEST_OF_OUTPUT;
}

static uint32_t up_to(uint64_t *random, double most) {
    return (uint32_t)lround(exp(sp_random_between(random, 0, log(most))));
}

/* Programs favour round sizes, at which kernels take their fastest ways. */
sp_problem sp_range_draw(const sp_problem *pattern, sp_shape_range range, uint64_t *random) {
    for (;;) {
        sp_problem problem = with_options(*pattern, random);
        bool round = sp_random_below(random, 3) == 0;
        sp_field longest = SP_F_M + sp_random_below(random, 9);
        for (sp_field field = SP_F_M; field <= SP_F_K; field++) {
            uint32_t size =
                         up_to(random, field == longest ? longest_of(pattern, field) : range.side),
                     unit = size > 256 ? 256 : ROUND_SIZE;
            sp_problem_set(&problem, field, round && size >= unit ? size / unit * unit : size);
        }
        problem.batch = up_to(random, sp_random_below(random, 2) ? LARGEST_BATCH : USUAL_BATCH);
        sp_problem_normalize(&problem);
        /* Tiny calls are much alike, so few of them are kept. */
        sp_call_key key = sp_problem_shape(&problem).key;
        if (is_within(&problem, range) &&
            (sp_volume_of(&key) > 2e4 || sp_random_below(random, 4) == 0))
            return problem;
    }
}

static unsigned count_corners(const sp_problem *pattern) {
    unsigned corners = 1;
    for (sp_field field = SP_F_M; field <= SP_F_BATCH; field++)
        corners *= 1 + sp_problem_uses(pattern, field);
    return corners;
}

/* Where there are few, each comes in both layouts, since a kernel may take another way for each. */
unsigned sp_range_corners(const sp_problem *pattern) {
    unsigned corners = count_corners(pattern);
    return corners <= FEW_CORNERS ? 2 * corners : corners;
}

sp_problem sp_range_corner(const sp_problem *pattern, sp_shape_range range, unsigned corner,
                           unsigned smaller) {
    bool flipped = corner >= count_corners(pattern);
    corner %= count_corners(pattern);
    for (double size = LONGEST_SIDE;; size *= 0.8) {
        uint64_t random = 7 + corner;
        sp_problem problem = with_options(*pattern, &random);
        unsigned large = corner;
        problem.layout ^= flipped;
        for (sp_field field = SP_F_M; field <= SP_F_BATCH; field++) {
            double most = fmin(size, longest_of(pattern, field));
            sp_problem_set(&problem, field,
                           large % 2 ? (uint32_t)fmax(most, 1)
                           : corner  ? up_to(&random, 6)
                                     : 1);
            large /= 1 + sp_problem_uses(pattern, field);
        }
        sp_problem_normalize(&problem);
        if (size < 1 || (is_within(&problem, range) && smaller-- == 0))
            return problem;
    }
}

double sp_range_host_ms(const sp_problem *problem) {
    sp_call_key key = sp_problem_shape(problem).key;
    return SAMPLE_MS + ELEMENT_MS * sp_footprint_of(&key);
}
