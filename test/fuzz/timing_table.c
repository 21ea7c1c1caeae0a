#include "input/timing_table.h"

#include "search/threshold/score.h"
#include "support/fuzz.h"

void fuzz_text(const char *text) {
    sp_sweep sweep;
    sp_score score = {0};
    if (sp_timing_table_parse(text, NULL, &sweep, &(sp_error){""}) == SP_OK) {
        fuzz_require(sp_score_sweep(&sweep, SP_LEAST_REGRET, &score, NULL) == SP_OK);
        fuzz_require(score.low <= score.chosen && score.chosen <= score.high &&
                     score.high <= sweep.count);
    }
    sp_score_free(&score);
    sp_sweep_free(&sweep);
}
