#include "base/clock.h"

#include "base/text.h"

double sp_clock_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

void sp_clock_sleep(double ms) {
    time_t seconds = (time_t)(ms / 1e3);
    struct timespec span = {seconds, (long)((ms - (double)seconds * 1e3) * 1e6)};
    nanosleep(&span, NULL);
}

void sp_clock_format(const struct timespec *time, char date[SP_DATE_SIZE]) {
    struct tm parts;
    strftime(date, SP_DATE_SIZE, "%Y-%m-%dT%H:%M:%S", gmtime_r(&time->tv_sec, &parts));
    sp_text_append(date, SP_DATE_SIZE, ".%03ldZ", time->tv_nsec / 1000000);
}

void sp_clock_date(char date[SP_DATE_SIZE]) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    sp_clock_format(&now, date);
}
