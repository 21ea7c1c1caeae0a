#include "clblast/path.h"

#include "base/array.h"
#include "base/text.h"

#include <string.h>

#define KIND(name) &sp_##name##_path,
#define NAME(name) #name,
const sp_path_kind *const sp_path_kinds[SP_PATH_KINDS] = {SP_EACH_PATH(KIND)};
const char *const sp_path_names[SP_PATH_KINDS + 1] = {SP_EACH_PATH(NAME) NULL};

int sp_path_number(const sp_path_kind *kind) {
    int number = 0;
    while (sp_path_kinds[number] != kind)
        number++;
    return number;
}

sp_path sp_path_clblast(uint32_t threshold, const sp_settings *settings) {
    return (sp_path){.engine = SP_ON_CLBLAST, .threshold = threshold, .settings = settings};
}

sp_path sp_path_stock(const sp_problem *problem, uint32_t threshold) {
    return sp_path_clblast(sp_switches(problem->routine) ? threshold : 0, &sp_no_settings);
}

sp_path sp_path_of(int path, const sp_settings *settings) {
    return path >= SP_PATHS ? (sp_path){.engine = SP_ON_VARIANT, .settings = settings, .kind = path}
                            : sp_path_clblast(sp_path_threshold(path), settings);
}

bool sp_path_ships(const sp_path *path) {
    return path->engine == SP_ON_CLBLAST || path->engine == SP_ON_VARIANT;
}

uint64_t sp_path_program(const sp_path *path, const sp_problem *problem) {
    uint64_t parts[] = {
        problem->routine, problem->precision, path->engine + 4U * (unsigned)path->kind,
        path->threshold,  path->source_hash,  sp_settings_hash(path->settings)};
    return sp_hash(SP_HASH_START, parts, sizeof parts);
}

int sp_path_index(const sp_path *path, const sp_problem *problem) {
    return path->engine == SP_ON_VARIANT ? path->kind : sp_path_taken(path->threshold, problem);
}

bool sp_path_gemv_suits(const sp_problem *problem) {
    return problem->routine == SP_GEMM &&
           (problem->m <= SP_GEMV_MOST_CALLS || problem->n <= SP_GEMV_MOST_CALLS);
}

void sp_path_pair(sp_path paths[SP_PATHS], const sp_settings *settings) {
    for (int path = 0; path < SP_PATHS; path++)
        paths[path] = sp_path_of(path, settings);
}

uint32_t sp_path_threshold(int path) {
    return path == SP_DIRECT ? SP_THRESHOLD_MAX : 0;
}

bool sp_path_takes_all(uint32_t threshold, const sp_problem *problem, int path) {
    return sp_problem_indirect_share(problem, threshold) == (path == SP_INDIRECT ? 1 : 0);
}

int sp_path_taken(uint32_t threshold, const sp_problem *problem) {
    bool direct =
        sp_routines[problem->routine].switches && sp_path_takes_all(threshold, problem, SP_DIRECT);
    return direct ? SP_DIRECT : SP_INDIRECT;
}

void sp_path_name(const sp_path *path, char name[SP_PATH_NAME]) {
    if (path->engine == SP_ON_VARIANT)
        sp_text_copy(name, SP_PATH_NAME, sp_path_names[path->kind]);
    else if (path->engine != SP_ON_CLBLAST)
        sp_text_copy(name, SP_PATH_NAME, path->engine == SP_ON_HOST ? "host" : "own");
    else if (path->threshold == 0 || path->threshold == SP_THRESHOLD_MAX)
        sp_text_copy(name, SP_PATH_NAME, sp_path_names[path->threshold ? SP_DIRECT : SP_INDIRECT]);
    else
        sp_text_format(name, SP_PATH_NAME, "T=%u", path->threshold);
    if (path->transfers)
        sp_text_append(name, SP_PATH_NAME, "+transfers");
}

bool sp_path_parse(const char *name, sp_path *path) {
    char word[SP_PATH_NAME];
    sp_text_format(word, sizeof word, "%.*s", (int)strcspn(name, "+"), name);
    int index = sp_words_find(sp_path_names, word);
    *path = sp_path_of(index, path->settings);
    if (index >= 0 && sp_settings_find(path->settings, word)) {
        path->engine = SP_ON_VARIANT;
        path->kind = index;
    }
    return index >= 0 ||
           (strncmp(word, "T=", 2) == 0 && sp_text_to_count(word + 2, &path->threshold));
}
