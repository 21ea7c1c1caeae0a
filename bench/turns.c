/* Times calls in several programs that take turns:
 *
 *     turns ROUNDS COMMAND... <CALLS
 *
 * Each line of CALLS is a problem. Each command runs `turns device` or `turns host` in some way, as
 * under `switchpoint run`. For each call it prints the problem, its multiplications, and the median
 * time in ms of each command. */
#include "base/array.h"
#include "base/clock.h"
#include "measure/device/buffers.h"
#include "routine.h"

#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_PLAYERS = 12, MOST_ROUNDS = 200, MOST_CALLS = 30 };
static const double TURN_MS = 3;

static sp_error error;

static void must(bool succeeded) {
    if (succeeded)
        return;
    fprintf(stderr, "turns: %s\n", *error.message ? error.message : "a call or a player failed");
    exit(1);
}

typedef struct server {
    bool on_host;
    sp_device device;
    sp_operands operands;
    sp_buffers buffers;
    void *output;
} server;

/* The tuner's reference for these routines is a GEMM or a plain loop, and a peer must be at its
 * best. The benchmarks give them no offsets or increments. */
static void call_host(const sp_operands *operands, void *output) {
    const sp_problem *p = &operands->problem;
    const void *a = operands->matrices[SP_A].data, *b = operands->matrices[SP_B].data;
    int n = (int)p->n, rows = (int)(p->transa ? p->k : p->m),
        columns = (int)(p->transa ? p->m : p->k), ld = (int)operands->matrices[SP_A].ld;
#define CALL_IN(T, L)                                                                              \
    if (p->routine == SP_GEMV_ROUTINE)                                                             \
        cblas_##L##gemv(CblasRowMajor + p->layout, CblasNoTrans + p->transa, rows, columns, 1, a,  \
                        ld, b, 1, (T)operands->beta[0], output, 1);                                \
    else                                                                                           \
        *(T *)output = p->routine == SP_DOT    ? cblas_##L##dot(n, a, 1, b, 1)                     \
                       : p->routine == SP_NRM2 ? cblas_##L##nrm2(n, a, 1)                          \
                                               : cblas_##L##asum(n, a, 1)
    bool has_own = (SP_REDUCING | SP_ROUTINE(SP_GEMV_ROUTINE)) >> p->routine & 1;
    if (has_own && p->precision == SP_SINGLE) {
        CALL_IN(float, s);
    } else if (has_own && p->precision == SP_DOUBLE) {
        CALL_IN(double, d);
    } else {
        sp_host_call(operands, output);
    }
}

/* The output is restored before each call, since a solve would otherwise shrink it to nothing. */
static double time_call(server *s) {
    if (s->on_host)
        memcpy(s->output, s->operands.matrices[SP_C].data, sp_operands_bytes(&s->operands, SP_C));
    else
        must(sp_buffers_write(&s->buffers, &s->device, &s->operands, SP_C, &error) == SP_OK);
    double start = sp_clock_ms();
    if (s->on_host)
        call_host(&s->operands, s->output);
    else
        must(!sp_device_call(&s->operands, s->buffers.inner, s->device.queue, NULL) &&
             !SP_LOADED(clFinish)(s->device.queue));
    return sp_clock_ms() - start;
}

static int serve(bool on_host) {
    static server s;
    char line[SP_PROBLEM_TEXT];
    s.on_host = on_host;
    must(on_host || sp_device_open(&s.device, 0, 0, &error) == SP_OK);
    while (fgets(line, sizeof line, stdin)) {
        sp_problem problem;
        line[strcspn(line, "\n")] = '\0';
        must(sp_problem_parse(line, &problem, &error) == SP_OK);
        if (memcmp(&problem, &s.operands.problem, sizeof problem) != 0) {
            must(sp_operands_renew(&s.operands, &problem, &error) == SP_OK);
            free(s.output);
            must((s.output = malloc(sp_operands_bytes(&s.operands, SP_C))) != NULL);
            sp_buffers_release(&s.buffers);
            must(on_host || sp_buffers_create(&s.buffers, &s.device, &s.operands, &error) == SP_OK);
            time_call(&s);
        }
        double least = HUGE_VAL, spent = 0;
        for (int call = 0;
             call < MOST_CALLS && (spent < TURN_MS || (call < 2 && spent < 20 * TURN_MS)); call++) {
            double ms = time_call(&s);
            least = fmin(least, ms);
            spent += ms;
        }
        /* OpenBLAS's threads would spin through the next player's turn. */
        for (double busy = -1; on_host && sp_clock_busy_ms() - busy > 0.5; sp_clock_sleep(2))
            busy = sp_clock_busy_ms();
        printf("%.6f\n", least);
        fflush(stdout);
    }
    return 0;
}

typedef struct player {
    FILE *in, *out;
    double ms[MOST_ROUNDS];
} player;

static void start(player *p, const char *command) {
    int down[2], up[2];
    must(pipe2(down, O_CLOEXEC) == 0 && pipe2(up, O_CLOEXEC) == 0);
    if (fork() == 0) {
        dup2(down[0], 0);
        dup2(up[1], 1);
        execlp("sh", "sh", "-c", command, (char *)NULL);
        _exit(1);
    }
    close(down[0]);
    close(up[1]);
    p->in = fdopen(down[1], "w");
    p->out = fdopen(up[0], "r");
}

/* Each round, another player goes first. */
static void play(player *players, size_t count, const char *call, size_t rounds) {
    for (size_t turn = 0; turn < rounds * count; turn++) {
        player *p = &players[(turn + turn / count) % count];
        char line[64];
        fputs(call, p->in);
        must(fflush(p->in) == 0 && fgets(line, sizeof line, p->out));
        p->ms[turn / count] = strtod(line, NULL);
    }
}

int main(int argc, char **argv) {
    static player players[MOST_PLAYERS];
    if (argc == 2)
        return serve(strcmp(argv[1], "host") == 0);
    size_t count = (size_t)argc - 2, rounds = argc > 2 ? strtoul(argv[1], NULL, 10) : 0;
    must(rounds > 0 && rounds <= MOST_ROUNDS && count <= MOST_PLAYERS);
    for (size_t i = 0; i < count; i++)
        start(&players[i], argv[2 + i]);
    for (char call[SP_PROBLEM_TEXT]; fgets(call, sizeof call, stdin);) {
        play(players, count, call, rounds);
        sp_problem problem;
        call[strcspn(call, "\n")] = '\0';
        sp_problem_parse(call, &problem, NULL);
        printf("%s %.0f", call,
               sp_problem_flops(&problem) / (problem.precision < SP_COMPLEX_SINGLE ? 2 : 8));
        for (size_t i = 0; i < count; i++)
            printf(" %.6f", sp_median(players[i].ms, rounds));
        putchar('\n');
        fflush(stdout);
    }
    for (size_t i = 0; i < count; i++)
        fclose(players[i].in);
    while (wait(NULL) > 0)
        continue;
    return 0;
}
