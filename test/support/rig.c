#include "support/rig.h"

#include "base/file.h"
#include "base/random.h"
#include "base/text.h"
#include "database/files/db_file.h"
#include "input/plan_file.h"
#include "input/workload_csv.h"
#include "search/plans/run.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define TILES "KWI=1 MDIMA=4 MDIMC=4 MWG=32 NDIMB=4 NDIMC=4 NWG=32 SA=0 SB=0 STRM=0 STRN=0 VWN=4 "
const char RIG_FAULT_FREE_XGEMM[] = TILES "GEMMK=0 KREG=1 KWG=16 VWM=8";
const char RIG_ROTATED_XGEMM[] = TILES "GEMMK=1 KREG=4 KWG=1 VWM=8";
static const char LIBRARY[] =
    "Xgemm: " TILES
    "GEMMK=0 KREG=1 KWG=32 VWM=4; Copy: COPY_DIMX=8 COPY_DIMY=8 COPY_VW=1 COPY_WPT=1; "
    "TrsvRoutine: TRSV_BLOCK_SIZE=16; GemmRoutine: XGEMM_MIN_INDIRECT_SIZE=448";

static void must(sp_status status) {
    if (status != SP_OK)
        abort();
}

static uint32_t value_of(const rig *r, const sp_settings *settings, const char *kernel,
                         const char *name) {
    return sp_parameters_get(sp_settings_overlay(settings, &r->stock_settings, kernel), name);
}

static double padded(uint32_t size, double tile) {
    return ceil(size / tile) * tile;
}

/* Not all of this is among the cost model's terms: deep calls lose some speed to the cache.
 * Larger tiles multiply faster. */
static double shaped_ms(const rig *r, const sp_settings *settings, const sp_problem *p, int path) {
    double tile = path == SP_INDIRECT ? value_of(r, settings, "Xgemm", "MWG")
                                      : value_of(r, settings, "XgemmDirect", "WGD"),
           m = padded(p->m, tile), n = padded(p->n, tile),
           k = path == SP_INDIRECT ? padded(p->k, 32) : p->k;
    uint64_t random = sp_hash(SP_HASH_START + (uint64_t)path, p, sizeof *p);
    double odd =
        r->erratic && (p->m != p->n || p->n != p->k) ? exp(sp_random_between(&random, 0, 4)) : 1;
    if (path == SP_GEMV)
        return odd * fmin(p->m, p->n) * (0.02 + 4e-7 * fmax(p->m, p->n) * k);
    if (path == SP_DIRECT)
        return odd *
               (0.03 + p->batch * 2e-7 * pow(8 / tile, 0.25) * m * n * k * (1 + 0.02 * log2(k)));
    return odd * (0.12 + p->batch * (1e-7 * pow(32 / tile, 0.25) * m * n * k +
                                     3e-6 * (m * k + k * n + 2 * m * n)));
}

/* Unless the times are shaped, direct takes 2 ms per million products. Indirect takes 1 and 5 ms
 * for padding, and ten times that for one column. Better kernels take a share off. */
static rig_call compute(const rig *r, const sp_settings *settings, const sp_problem *p, int path) {
    double millions = (double)p->m * p->n * p->k / 1e6;
    bool rotated = value_of(r, settings, "Xgemm", "GEMMK") == 1;
    uint32_t width = value_of(r, settings, "Xgemm", "VWM"),
             work = value_of(r, settings, "Copy", "COPY_WPT");
    bool misread = p->routine == SP_GEMM_BATCHED && p->precision == SP_HALF;
    /* Kernels of ours never win on this device. */
    if (path >= SP_CLBLAST_PATHS)
        return (rig_call){.path = path, .ms = 1000 + 1000 * millions * p->batch};
    if (path != SP_INDIRECT)
        return (rig_call){.path = path,
                          .ms = r->shaped ? shaped_ms(r, settings, p, path)
                                          : (path == SP_GEMV ? 5 : 2) * millions,
                          .miscomputed = misread};
    bool batched = p->routine == SP_GEMM_BATCHED || p->routine == SP_GEMM_STRIDED;
    double share = (rotated      ? 0.25
                    : width == 8 ? 0.5
                                 : 1) *
                   (work == 2   ? 0.7
                    : work == 4 ? 0.85
                                : 1);
    return (rig_call){
        .path = path,
        .ms = share *
              (r->shaped ? shaped_ms(r, settings, p, path) : (millions + 5) * (p->n == 1 ? 10 : 1)),
        .kernels = (rotated ? 10000 : 0) + 100 * (uint64_t)width + work,
        .miscomputed =
            misread ||
            (rotated && (batched ? p->k % 8 != 0 : sp_routines[p->routine].updates && p->m > 64))};
}

static bool strikes(const rig *r, const rig_fault *fault, const sp_request *request, int path) {
    const sp_problem *p = &request->problem;
    return fault->times >= 0 && fault->path == path && p->m >= fault->from && p->m <= fault->to &&
           (!fault->routines || fault->routines >> p->routine & 1) &&
           (!fault->tile || fault->tile == value_of(r, request->path.settings, "Xgemm", "MWG")) &&
           (!fault->copy_wpt ||
            fault->copy_wpt == value_of(r, request->path.settings, "Copy", "COPY_WPT"));
}

static sp_status take_sample(sp_timer *timer, const sp_request *request, sp_sample *sample,
                             sp_error *error) {
    (void)error;
    rig *r = (rig *)timer;
    int path = sp_path_index(&request->path, &request->problem);
    rig_call call = compute(r, request->path.settings, &request->problem, path);
    call.ms *= (1 + sp_random_between(&r->random, 0, r->noise)) *
               (1 + r->noise * sin((double)r->samples / 9));
    if (r->has_cliff)
        call.ms *=
            path == SP_INDIRECT && sp_problem_flops(&request->problem) > 4e10 ? 6.0 / 25 : 1.0 / 25;
    if (r->spell && request->problem.m != request->problem.k) {
        r->spell--;
        call.ms *= exp(sp_random_between(&r->random, 0, 5));
    }
    bool checked = request->purpose != SP_TIME;
    *sample =
        (sp_sample){.outcome = checked && call.miscomputed ? SP_WRONG : SP_PASSED, .ms = call.ms};
    r->samples++;
    double *longest = &r->longest_ms[request->problem.routine];
    *longest = path < SP_CLBLAST_PATHS ? fmax(*longest, call.ms) : *longest;
    for (rig_fault *fault = r->faults; fault < r->faults + r->fault_count; fault++) {
        if (!strikes(r, fault, request, path) || (fault->outcome == SP_WRONG && !checked))
            continue;
        *sample = (sp_sample){.outcome = fault->outcome,
                              .ms = call.ms * fmax(fault->slowdown, 1),
                              .cause = "injected",
                              .trouble = fault->trouble,
                              .waited_ms = fault->waited_ms};
        if (fault->times && --fault->times == 0)
            fault->times = -1;
        if (fault->outcome == SP_WRONG && !call.miscomputed && r->seen_count < RIG_SEEN)
            r->seen[r->seen_count++] = (struct rig_seen){request->problem, path, call.kernels};
        break;
    }
    return SP_OK;
}

static sp_status read_stock(sp_backend *backend, uint32_t precision, sp_settings *stock_settings,
                            sp_error *error) {
    (void)precision;
    (void)error;
    *stock_settings = ((rig *)backend)->stock_settings;
    return SP_OK;
}

static sp_status apply(sp_backend *backend, uint32_t precision, const sp_path *path,
                       sp_error *error) {
    (void)backend;
    (void)precision;
    return path->threshold ? SP_OK : sp_fail(error, SP_FAILED, "there is no T to apply");
}

static void keep_note(void *context, const char *text) {
    rig *r = context;
    sp_text_append(r->notes, sizeof r->notes, "%s\n", text);
}

rig *rig_create(void) {
    rig *r = calloc(1, sizeof *r);
    if (!r)
        abort();
    r->backend = (sp_backend){{take_sample, NULL}, &r->info, read_stock, apply, .compiles = false};
    r->info =
        (sp_device_info){.identity = {"GPU", "Acme", "", "Rocket"},
                         .driver = "1",
                         .clblast = "1.5.3",
                         .clblast_build = "first",
                         .work_group = 256,
                         .work_items = {256, 256},
                         .local_memory = 49152,
                         .memory = 1U << 31,
                         .largest_buffer = 1U << 29,
                         .supports = {[SP_HALF] = true, [SP_SINGLE] = true},
                         .threshold = {[SP_HALF] = RIG_THRESHOLD, [SP_SINGLE] = RIG_THRESHOLD}};
    r->precision = SP_SINGLE;
    r->effort = SP_EXHAUSTIVE;
    r->listener = (sp_listener){.note = keep_note, .context = r};
    must(sp_settings_parse(&r->stock_settings, LIBRARY, NULL));
    if (!sp_os_temporary_folder(r->folder))
        abort();
    sp_text_format(r->database, sizeof r->database, "%s/database.json", r->folder);
    sp_text_format(r->store, sizeof r->store, "%s/samples.sqlite", r->folder);
    return r;
}

static bool remove_file(void *folder, const char *name) {
    char path[PATH_MAX];
    sp_file_join(folder, name, path);
    if (*name != '.')
        sp_os_remove(path);
    return true;
}

void rig_destroy(rig *r) {
    sp_os_list(r->folder, remove_file, r->folder);
    sp_os_remove(r->folder);
    free(r);
}

void rig_rebuild(rig *r, const char *settings) {
    sp_settings changed;
    must(sp_settings_parse(&changed, settings, NULL));
    for (uint32_t i = 0; i < changed.count; i++)
        must(sp_settings_put(&r->stock_settings, &changed.kernels[i], NULL));
}

void rig_shape(rig *r) {
    r->shaped = true;
    rig_rebuild(r, "XgemmDirect: " RIG_DIRECT "WGD=8");
}

double rig_ms(const rig *r, const sp_problem *problem, int path) {
    return compute(r, &sp_no_settings, problem, path).ms;
}

void rig_inject(rig *r, rig_fault fault) {
    if (r->fault_count < RIG_FAULTS)
        r->faults[r->fault_count++] = fault;
}

static sp_pipeline open_pipeline(rig *r) {
    r->notes[0] = '\0';
    sp_pipeline p = {.backend = &r->backend,
                     .listener = &r->listener,
                     .database = r->database,
                     .store = r->store,
                     .profile = r->profile,
                     .saves = !r->no_save};
    /* Results are ordered by dates in milliseconds. */
    sp_clock_sleep(2);
    must(sp_pipeline_open(&p, NULL));
    return p;
}

static sp_problem gemm_of(const rig *r) {
    return (sp_problem){.precision = r->precision, .batch = 1};
}

static sp_status tune(rig *r, sp_tune_request request, sp_tuning *tuning) {
    sp_pipeline p = open_pipeline(r);
    sp_tuned tuned;
    sp_problem gemm = gemm_of(r);
    request.precision = r->precision;
    request.search =
        (sp_search_options){r->effort, SP_LEAST_REGRET, .runs = r->effort == SP_EXHAUSTIVE};
    if (!request.sweep.count) {
        request.sweep.patterns = &gemm;
        request.sweep.count = 1;
    }
    must(sp_pipeline_reserve(&p, NULL));
    /* Waiting for the disk would take most of a test's time. */
    sqlite3_exec(p.samples.sql, "PRAGMA synchronous = OFF", NULL, NULL, NULL);
    sp_status status = sp_pipeline_tune(&p, &request, &tuned, &r->error);
    *tuning = tuned.tuning;
    tuning->results = (sp_results){0};
    sp_tuned_free(&tuned);
    sp_pipeline_close(&p);
    return status;
}

sp_status rig_sweep(rig *r, uint32_t from, uint32_t to, uint32_t step, sp_tune_request options,
                    sp_tuning *tuning) {
    sp_sweep grid = {0};
    must(sp_sweep_grid(&grid, from, to, step, NULL));
    sp_sweep_job_use(&options.sweep, &grid);
    sp_status status = tune(r, options, tuning);
    sp_sweep_free(&grid);
    return status;
}

sp_status rig_workload(rig *r, const char *csv, sp_tuning *tuning) {
    sp_workload workload = {0};
    sp_problem gemm = gemm_of(r);
    must(sp_workload_parse(csv, &gemm, &workload, NULL));
    sp_workload_sort(&workload);
    sp_status status = sp_workload_fit(&workload, &r->info, 1U << r->precision, &r->error);
    if (status == SP_OK)
        status = tune(r, (sp_tune_request){.workload = &workload}, tuning);
    sp_workload_free(&workload);
    return status;
}

sp_status rig_plan(rig *r, const char *name, const char *json, sp_tuning *tuning) {
    sp_plan plan;
    must(sp_plan_parse(json, &(sp_plan_context){r->folder, "GPU", gemm_of(r)}, &plan, NULL));
    sp_text_copy(plan.name, sizeof plan.name, name);
    sp_status status = rig_sweep(r, 64, 512, 64, (sp_tune_request){.plan = &plan}, tuning);
    sp_plan_free(&plan);
    return status;
}

sp_status rig_kernels(rig *r, unsigned kernels, sp_tuning *tuning) {
    sp_plan plan;
    must(sp_plan_for_kernels(kernels, r->precision, false, &plan, NULL));
    sp_status status = rig_sweep(r, 64, 512, 64, (sp_tune_request){.plan = &plan}, tuning);
    sp_plan_free(&plan);
    return status;
}

void rig_validation(rig *r, sp_routine_set routines, const sp_problem *single,
                    sp_validation *validation) {
    sp_pipeline p = open_pipeline(r);
    sp_validate_request request = {r->precision, routines, {.seed = 1}, .single = single};
    *validation = (sp_validation){0};
    must(sp_pipeline_validate(&p, &request, validation, NULL));
    sp_pipeline_close(&p);
}

size_t rig_validate(rig *r, sp_routine_set routines, const sp_problem *single) {
    sp_validation validation;
    rig_validation(r, routines, single, &validation);
    size_t failures = validation.wrong + validation.failed;
    sp_validation_free(&validation);
    return failures;
}

static sp_status add_section(sp_db *db, void *section, sp_error *error) {
    db->source++;
    return sp_db_add(db, section, error);
}

void rig_import(rig *r, const char *kernel, const char *const *rows) {
    const sp_kernel *known = sp_kernel_find(kernel);
    sp_section section = sp_section_start(&r->info, r->precision, known->family, known->tuned);
    for (int i = 0; rows[i]; i++) {
        sp_parameters parameters = {0};
        must(sp_parameters_parse(&parameters, rows[i], NULL));
        must(sp_section_add(&section, &parameters, 1 + i, NULL));
    }
    must(sp_db_update(r->database, add_section, &section, NULL));
}

void rig_resolve(const rig *r, bool overridden, sp_configuration *configuration) {
    sp_db db;
    sp_target target = sp_target_on(&r->info, r->precision, &r->stock_settings);
    must(sp_db_load(r->database, &db, NULL));
    if (r->profile)
        must(sp_db_enter_named(&db, r->profile->name, NULL));
    if (!overridden) {
        /* The rows are taken as they stand, with nothing left to correct them. */
        must(sp_db_keep_safe(&db, NULL, NULL));
        target.as_rows = target.trusting = true;
        target.stock_threshold = 0;
    }
    must(sp_db_resolve(&db, &target, NULL, configuration, NULL));
    if (!configuration->tuned)
        configuration->policy.threshold = RIG_THRESHOLD;
    sp_db_free(&db);
}

rig_call rig_run(const rig *r, const sp_configuration *c, bool overridden,
                 const sp_problem *problem) {
    sp_assignment assigned = sp_policy_assign(&c->policy, problem);
    sp_settings settings = c->setup.overrides;
    if (overridden)
        sp_variant_path(assigned.decision.variant, problem, RIG_THRESHOLD, &settings);
    rig_call call =
        compute(r, &settings, problem,
                overridden ? assigned.path : sp_path_taken(c->policy.threshold, problem));
    rig_call untouched =
        compute(r, &sp_no_settings, problem, sp_path_taken(RIG_THRESHOLD, problem));
    call.stock_path = untouched.path;
    call.stock_kernels = untouched.kernels;
    return call;
}

sp_problem rig_problem(const char *text) {
    sp_problem problem;
    must(sp_problem_parse(text, &problem, NULL));
    return problem;
}
