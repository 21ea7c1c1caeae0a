#include "verify/validation.h"

#include <math.h>
#include <string.h>

typedef struct sp_validation_failure failure;

sp_symptom sp_symptom_of(const sp_sample *sample) {
    if (sample->outcome == SP_WRONG && strstr(sample->cause, "was overwritten"))
        return SP_OVERWRITTEN;
    if (sample->outcome == SP_WRONG)
        return isfinite(sample->error_ratio) ? SP_WRONG_VALUE : SP_NOT_FINITE;
    if (sample->waited_ms > 0)
        return SP_TIMED_OUT;
    return sample->trouble == SP_IN_BUILD ? SP_NOT_BUILT : SP_CALL_FAILED;
}

bool sp_fault_explains(sp_fault fault, sp_symptom symptom) {
    /* Misread scalars change values and nothing else. A wrong tiling also strays outside buffers.
     */
    if (fault == SP_FAULT_HALF_BATCHED || fault == SP_FAULT_HALF_AXPY)
        return symptom == SP_WRONG_VALUE || symptom == SP_NOT_FINITE;
    if (fault == SP_FAULT_KEEPS_NAN)
        return symptom == SP_NOT_FINITE;
    return fault != SP_NO_FAULT && symptom != SP_NOT_BUILT;
}

static bool same_but_for_numbers(const char *a, const char *b) {
    static const char number[] = "-.0123456789";
    for (;; a++, b++) {
        a += strspn(a, number);
        b += strspn(b, number);
        if (*a != *b || !*a)
            return *a == *b;
    }
}

static bool belongs(const sp_validation *v, const sp_failure_group *group, const failure *f) {
    const failure *member = &v->failures[group->smallest];
    if (member->path != f->path || member->fault != f->fault ||
        group->symptom != sp_symptom_of(&f->sample))
        return false;
    /* These causes name the zone that was overwritten, or the error. Different ones are different
     * faults. */
    bool named = group->symptom == SP_OVERWRITTEN || group->symptom == SP_CALL_FAILED;
    return !named || same_but_for_numbers(member->sample.cause, f->sample.cause);
}

static size_t variations(const sp_problem *problem) {
    size_t count = 0;
    for (sp_field field = SP_F_LAYOUT; field < SP_F_SEED; field++)
        count += sp_problem_get(problem, field) != 0;
    return count;
}

static bool is_smaller(const sp_problem *a, const sp_problem *b) {
    double x = sp_problem_flops(a), y = sp_problem_flops(b);
    return x != y ? x < y : variations(a) < variations(b);
}

static unsigned differing_fields(const sp_problem *a, const sp_problem *b) {
    unsigned fields = 0;
    for (sp_field field = 0; field < SP_FIELDS; field++)
        fields |= (unsigned)(sp_problem_get(a, field) != sp_problem_get(b, field)) << field;
    return fields;
}

static sp_status join(sp_validation *v, size_t first_group, size_t index, sp_error *error) {
    failure *f = &v->failures[index];
    for (f->group = first_group; f->group < v->group_count; f->group++) {
        sp_failure_group *group = &v->groups[f->group];
        if (!belongs(v, group, f))
            continue;
        const sp_problem *smallest = &v->failures[group->smallest].problem;
        group->count++;
        group->shared &= ~differing_fields(smallest, &f->problem);
        if (is_smaller(&f->problem, smallest))
            group->smallest = index;
        return SP_OK;
    }
    SP_GROW(v->groups, v->group_count, error);
    v->groups[v->group_count++] =
        (sp_failure_group){.symptom = sp_symptom_of(&f->sample),
                           .count = 1,
                           .smallest = index,
                           .shared = sp_routines[f->problem.routine].fields};
    return SP_OK;
}

/* A field on which every checked case agrees says nothing about the group. */
static void compare_with_checked(sp_failure_group *group, const sp_problem *member,
                                 const sp_call *checked, size_t count) {
    unsigned telling = 0;
    for (size_t i = 0; i < count; i++) {
        unsigned differing = differing_fields(member, &checked[i].problem) & group->shared;
        telling |= differing;
        group->alike += !differing;
    }
    group->shared = telling;
}

sp_status sp_validation_group(sp_validation *v, size_t first, const sp_call *checked, size_t count,
                              sp_error *error) {
    size_t first_group = v->group_count;
    for (int path = 0; path < SP_PATH_KINDS; path++)
        for (size_t i = first; i < v->wrong + v->failed; i++)
            if (v->failures[i].path == path)
                SP_TRY(join(v, first_group, i, error));
    for (size_t i = first_group; i < v->group_count; i++)
        compare_with_checked(&v->groups[i], &v->failures[v->groups[i].smallest].problem, checked,
                             count);
    return SP_OK;
}
