/* A path is one way to compute a problem. */
#ifndef SP_CLBLAST_PATH_H
#define SP_CLBLAST_PATH_H

#include "blas/problem.h"
#include "clblast/parameters.h"
#include "runtime/paths/list.h"

/* The first is CLBlast by itself, under a T. The last is a path of the runtime, as it ships. */
typedef enum sp_engine { SP_ON_CLBLAST, SP_ON_HOST, SP_ON_USER_KERNEL, SP_ON_VARIANT } sp_engine;

/* It borrows its settings and its file name. */
typedef struct sp_path {
    sp_engine engine;
    uint32_t threshold; /* 0 is the indirect path, SP_THRESHOLD_MAX the direct one */
    bool transfers;     /* time the copies to and from the device too */
    /* CLBlast's overridden kernels. A variant's own parameters, or a user's kernel's defines, are
     * among them as one more. Never NULL. */
    const sp_settings *settings;
    const char *source;   /* a user's kernel's main file */
    uint64_t source_hash; /* of that file and those that it includes */
    int kind;             /* a variant's path, by its place in the list */
} sp_path;

#define SP_COUNT_PATH(name) +1 /* NOLINT(bugprone-macro-parentheses) */
enum { SP_PATH_KINDS = 0 SP_EACH_PATH(SP_COUNT_PATH) };
extern const sp_path_kind *const sp_path_kinds[SP_PATH_KINDS];
extern const char *const sp_path_names[SP_PATH_KINDS + 1];
int sp_path_number(const sp_path_kind *kind);

sp_path sp_path_clblast(uint32_t threshold, const sp_settings *settings);
/* The call as it runs on stock CLBlast, which has that T. */
sp_path sp_path_stock(const sp_problem *problem, uint32_t threshold);
/* The direct, the indirect or the GEMV path. */
sp_path sp_path_of(int path, const sp_settings *settings);
/* Whether a program's call can take it, as opposed to the host or a plan's own kernel. */
bool sp_path_ships(const sp_path *path);
/* Identifies the OpenCL program that the call needs on the path. */
uint64_t sp_path_program(const sp_path *path, const sp_problem *problem);
/* Which of CLBlast's paths the call takes on it, or else the variant's own place in the list. */
int sp_path_index(const sp_path *path, const sp_problem *problem);
/* Whether the call is a GEMM with few enough rows or columns for GEMV to be tried. */
bool sp_path_gemv_suits(const sp_problem *problem);
/* Fills in the direct and the indirect path. */
void sp_path_pair(sp_path paths[SP_PATHS], const sp_settings *settings);
/* The T that sends every call down the direct or the indirect path. */
uint32_t sp_path_threshold(int path);
/* Whether T sends all of the call down that path. A TRSM call can be split between the two. */
bool sp_path_takes_all(uint32_t threshold, const sp_problem *problem, int path);
/* The indirect path if T sends any part of the call there, else the direct one. */
int sp_path_taken(uint32_t threshold, const sp_problem *problem);

/* A path's name, "T=128", "host" or "own", then "+transfers" if they are timed. */
enum { SP_PATH_NAME = 32 };
void sp_path_name(const sp_path *path, char name[SP_PATH_NAME]);
/* Sets the rest of the path from its settings and such a name. Returns false unless it ships. */
bool sp_path_parse(const char *name, sp_path *path);

#endif
