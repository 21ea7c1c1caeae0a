#include "base/part.h"

#include <math.h>
#include <stddef.h>

static void note(void *context, const char *text) {
    sp_note(((sp_part *)context)->whole, "%s", text);
}

static void progress(void *context, const char *doing, double fraction) {
    sp_part *part = context;
    part->reached = fmax(part->reached, part->from + (part->to - part->from) * fmin(fraction, 1));
    sp_progress(part->whole, doing, part->reached);
}

static sp_status poll_whole(void *context) {
    return sp_poll(((sp_part *)context)->whole, NULL);
}

static void resume(void *context, double until_ms) {
    const sp_listener *whole = ((sp_part *)context)->whole;
    if (whole && whole->resume)
        whole->resume(whole->context, until_ms);
}

void sp_part_open(sp_part *part, const sp_listener *whole) {
    *part = (sp_part){{note, progress, poll_whole, resume, part}, whole, 0, 1, 0};
}
