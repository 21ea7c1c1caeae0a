#include "base/pauses.h"
#include "base/clock.h"
#include "support/unit.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

/* A frozen or sleeping process gets no signal, and neither does this one catch any. */
TEST(a_pause_is_counted_without_a_signal_handler) {
    pid_t child = fork();
    if (child == 0) {
        sp_pauses pauses = {0};
        unsigned before = sp_pauses_count(&pauses);
        raise(SIGSTOP);
        bool counted = sp_pauses_count(&pauses) > before;
        sp_pauses_close(&pauses);
        _exit(!counted);
    }
    int how;
    assert_int_equal(waitpid(child, &how, WUNTRACED), child);
    sp_clock_sleep(300);
    kill(child, SIGCONT);
    assert_int_equal(waitpid(child, &how, 0), child);
    assert_int_equal(how, 0);
}

/* A machine under load may pause any process, so one quiet wait in several is enough. */
TEST(a_long_wait_is_no_pause) {
    sp_pauses pauses = {0};
    bool quiet = false;
    for (int tries = 0; tries < 10 && !quiet; tries++) {
        unsigned before = sp_pauses_count(&pauses);
        sp_clock_sleep(300);
        quiet = sp_pauses_count(&pauses) == before;
    }
    sp_pauses_close(&pauses);
    assert_true(quiet);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pause_is_counted_without_a_signal_handler),
        cmocka_unit_test(a_long_wait_is_no_pause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
