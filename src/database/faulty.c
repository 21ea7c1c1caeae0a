/* Dropping the rows that have a known fault. */
#include "database/configuration.h"
#include "database/table.h"

#include <string.h>

static bool same_kernel(const sp_section *a, const sp_section *b) {
    return a->head.count && a->precision == b->precision && !strcmp(a->family, b->family) &&
           !sp_device_key_compare(&a->device, &b->device);
}

/* The sections of one device and kernel lie side by side in a merged database. */
static void drop_from_device(sp_section *first, sp_section *end, const sp_listener *listener) {
    const sp_section *top = first;
    for (const sp_section *s = first; s < end; s++)
        if (sp_section_outranks(s, top) ||
            (!sp_section_outranks(top, s) &&
             s->times[sp_section_best(s)] < top->times[sp_section_best(top)]))
            top = s;
    sp_parameters best = sp_section_row(top, sp_section_best(top));
    bool replaced = false;
    for (sp_section *s = first; s < end; s++) {
        sp_section_drop_faulty(s);
        replaced |= s->count && !sp_section_outranks(top, s);
    }
    sp_tiling tiling = sp_tiling_of(&best, NULL);
    bool gemv = sp_parameters_break_gemv(&best);
    if (gemv || !sp_parameters_fault_free(&best))
        sp_note(listener,
                "the best %s parameters of '%s' in precision %s %s, since CLBlast computes wrongly "
                "with them: %s",
                best.kernel, top->device.name, sp_precision_names[top->precision],
                replaced ? "give way to the best that are right on every routine" : "are left out",
                gemv ? SP_GEMV_FAULT : sp_fault_texts[sp_tiling_any_fault(&tiling)]);
    /* If no row of the best result is left, older results and those for single sizes do not replace
     * it. */
    for (sp_section *s = first; s < end; s++)
        if (!s->count || !replaced)
            sp_section_free(s);
}

void sp_db_drop_faulty(sp_db *db, const sp_kernel *kernel, const sp_listener *listener) {
    for (size_t first = 0, end = 1; first < db->count; first = end++) {
        if (strcmp(db->sections[first].family, kernel->family) != 0)
            continue;
        while (end < db->count && same_kernel(&db->sections[end], &db->sections[first]))
            end++;
        drop_from_device(&db->sections[first], &db->sections[end], listener);
    }
    sp_db_compact(db);
}
