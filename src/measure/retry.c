#include "measure/retry.h"

/* Three kinds of failure are not tried again. A wrong result counts at once, since a right one
 * afterwards would not make the path safe. A source that does not compile will not compile the next
 * time either. And a size that the user did not ask for is not worth the risk of a second failure.
 */
static sp_status take_sample(sp_timer *timer, const sp_request *request, sp_sample *sample,
                             sp_error *error) {
    sp_timer *inner = ((sp_retry *)timer)->inner;
    SP_TRY(inner->sample(inner, request, sample, error));
    if (sample->outcome != SP_BROKE || sample->trouble == SP_IN_BUILD)
        return SP_OK;
    if (request->optional) {
        sample->outcome = SP_OUT_OF_REACH;
        sample->waited_ms = 0;
        return SP_OK;
    }
    /* A call that has just failed is not trusted without a check. */
    sp_request again = *request;
    again.alone = true;
    if (again.purpose == SP_TIME)
        again.purpose = SP_TIME_AND_CHECK;
    *sample = (sp_sample){0};
    return inner->sample(inner, &again, sample, error);
}

static sp_status prepare(sp_timer *timer, const sp_request *requests, size_t count,
                         sp_error *error) {
    sp_timer *inner = ((sp_retry *)timer)->inner;
    return inner->prepare(inner, requests, count, error);
}

sp_retry sp_retry_over(sp_timer *inner) {
    return (sp_retry){{take_sample, inner->prepare ? prepare : NULL}, inner};
}
