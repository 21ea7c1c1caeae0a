#include "database/shapes.h"

#include "database/arbitrary_shapes.h"
#include "database/lookup.h"

static const sp_surface *surface_of(const sp_db *db, const sp_section *chosen) {
    for (const sp_section *s = chosen; s; s = sp_db_next_alike(db, chosen, s))
        if (s->extras.surface)
            return s->extras.surface;
    return NULL;
}

static void weigh(sp_section *section, const sp_surface *surface, bool for_all,
                  const sp_listener *listener) {
    const char *name = section->device.name, *precision = sp_precision_names[section->precision];
    if (!surface || surface->margin == 0) {
        if (for_all)
            sp_note(listener,
                    "'%s' keeps the T for cubes in precision %s, since it has no switch surface "
                    "that fits; 'switchpoint tune' on the device learns one",
                    name, precision);
        return;
    }
    sp_threshold_costs costs = sp_threshold_costs_of(surface, sp_section_threshold(section));
    const sp_threshold_cost *taken = for_all ? &costs.best : &costs.tuned,
                            *other = for_all ? &costs.tuned : &costs.best;
    sp_note(
        listener,
        "CLBlast's tables hold T alone. On arbitrary shapes, T = %u for '%s' in precision %s is "
        "predicted to lose %.1f%% to the faster path, and to make %.0f%% of them over 1.25 times "
        "slower than the former T = %u, which loses %.1f%%.",
        taken->threshold, name, precision, 100 * taken->regret, 100 * taken->slowed,
        costs.of_stock.threshold, 100 * costs.of_stock.regret);
    if (other->threshold != taken->threshold)
        sp_note(listener, "--best-for %s takes T = %u, which loses %.1f%% there.",
                for_all ? "cubes" : "shapes", other->threshold, 100 * other->regret);
    if (for_all)
        section->extras.threshold = costs.best.threshold;
}

void sp_db_weigh_thresholds(sp_db *db, bool for_all, const sp_listener *listener) {
    for (sp_section *s = db->sections; s && s < db->sections + db->count; s++) {
        sp_parameters best;
        if (sp_section_is_switch(s) && *s->extras.saved &&
            sp_db_measured(db, &s->device, sp_kernels[SP_SWITCH_INDEX], s->precision, &best) == s)
            weigh(s, surface_of(db, s), for_all, listener);
    }
}
