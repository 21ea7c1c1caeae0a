/* Which commands run the same program. */
#include "base/file.h"
#include "base/text.h"
#include "support/unit.h"
#include "workload/program.h"

static char folder[PATH_MAX];
static const char *const texts[] = {"train.py", "predict.py", "a.jl",  "b.jl",  "hook.js",
                                    "a.js",     "b.js",       "1.csv", "2.csv", "run.sh"},
                         *const binaries[] = {"lib.jar", "app", "other"};

static void put(const char *name, const char *content, bool binary) {
    char path[PATH_MAX];
    sp_file_join(folder, name, path);
    FILE *out = sp_os_open(path, SP_OS_WRITE);
    assert_non_null(out);
    fwrite(content, 1, strlen(content) + binary, out);
    fclose(out);
}

static int make_files(void **state) {
    (void)state;
    char made[PATH_MAX];
    if (!sp_os_temporary_folder(made) || !sp_os_real_path(made, folder))
        return 1;
    for (size_t i = 0; i < SP_COUNT(texts); i++)
        put(texts[i], texts[i], false);
    for (size_t i = 0; i < SP_COUNT(binaries); i++)
        put(binaries[i], binaries[i], true);
    put("copy.py", "train.py", false);
    put("copy", "app", true);
    return 0;
}

static bool remove_file(void *unused, const char *name) {
    (void)unused;
    char path[PATH_MAX];
    sp_file_join(folder, name, path);
    return *name == '.' || sp_os_remove(path);
}

static int remove_files(void **state) {
    (void)state;
    return !sp_os_list(folder, remove_file, NULL) || !sp_os_remove(folder);
}

static sp_program identify(const char *command, const char *in, char *resolved) {
    char text[256], *words[16] = {0}, executable[PATH_MAX];
    size_t count = 0;
    sp_text_copy(text, sizeof text, command);
    for (char *word = strtok(text, " "); word; word = strtok(NULL, " "))
        words[count++] = word;
    sp_file_join(*text == '.' ? folder : "/usr/bin", sp_file_name(text), executable);
    sp_program program;
    sp_program_of_command(executable, words, in, &program);
    if (resolved)
        sp_command_resolve(executable, words, in, resolved);
    return program;
}

enum { APART, COPY, SAME };

static int relation(sp_program a, sp_program b) {
    return strcmp(a.identity, b.identity) == 0 ? SAME : strcmp(a.fingerprint, b.fingerprint) == 0;
}

TEST(two_programs_never_share_an_identity_and_other_inputs_do) {
    static const struct {
        const char *a, *b;
        int relation;
    } cases[] = {{"python3 -W ignore train.py", "python3 -W ignore predict.py", APART},
                 {"julia -t auto a.jl", "julia -t auto b.jl", APART},
                 {"java -cp lib.jar Fit", "java -cp lib.jar Score", APART},
                 {"java -cp lib.jar Fit 1.csv", "java -cp lib.jar Score 1.csv", APART},
                 {"node -r hook.js a.js", "node -r hook.js b.js", APART},
                 {"python3 -m fit", "python3 -m score", APART},
                 {"unheard-of --fast train.py", "unheard-of --fast predict.py", APART},
                 {"env -u NAME ./app", "env -u NAME ./other", APART},
                 {"taskset ff ./app", "taskset ff ./other", APART},
                 {"./app 1.csv", "./other 1.csv", APART},
                 {"python3 train.py 1.csv", "python3.12 ./train.py 2.csv", SAME},
                 {"python3 -u train.py --epochs 3 1.csv", "python3 -u train.py 2.csv", SAME},
                 {"./run.sh 1.csv", "./run.sh 2.csv", SAME},
                 {"./app --size 5", "./app --size 6", SAME},
                 {"python3 train.py", "python3 copy.py", COPY},
                 {"./app", "./copy", COPY}};
    for (size_t i = 0; i < SP_COUNT(cases); i++)
        if (relation(identify(cases[i].a, folder, NULL), identify(cases[i].b, folder, NULL)) !=
            cases[i].relation)
            fail_msg("%s against %s", cases[i].a, cases[i].b);
    assert_int_equal(
        relation(identify("python3 -m fit", folder, NULL), identify("python3 -m fit", "/", NULL)),
        APART);
}

TEST(the_identities_of_release_1_1_are_recognised) {
    char resolved[SP_COMMAND_TEXT] = "", script[PATH_MAX], other[PATH_MAX];
    identify("python3 -W ignore train.py", folder, resolved);
    sp_file_join(folder, "train.py", script);
    sp_file_join(folder, "train", other);
    assert_true(sp_command_runs(resolved, script));
    assert_true(sp_command_runs(resolved, "/usr/bin/python3 ignore"));
    assert_false(sp_command_runs(resolved, other));
    assert_false(sp_command_runs(resolved, "/usr/bin/julia ignore"));
    assert_false(sp_command_runs(resolved, ""));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_programs_never_share_an_identity_and_other_inputs_do),
        cmocka_unit_test(the_identities_of_release_1_1_are_recognised)};
    return cmocka_run_group_tests(tests, make_files, remove_files);
}
