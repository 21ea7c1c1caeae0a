/* Prints its process id, and then a line for each signal that it gets: the number, and the value if
 * it was queued. It takes signals without sleeping in between, so that two seldom merge into one.
 * SIGRTMAX ends it, once every signal with a lower number has been taken. */
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

int main(void) {
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, NULL);
    setvbuf(stdout, NULL, _IOLBF, 0);
    printf("%ld\n", (long)getpid());
    for (siginfo_t sent = {0}; sent.si_signo != SIGRTMAX;) {
        if (sigtimedwait(&all, &sent, &(struct timespec){0}) < 0 || sent.si_signo == SIGRTMAX)
            continue;
        printf(sent.si_code == SI_QUEUE ? "%d=%d\n" : "%d\n", sent.si_signo,
               sent.si_value.sival_int);
    }
    return 0;
}
