/* The C routines behind CLBlast's C++ symbols, as clang names them for MSVC and for MinGW. */
#include "base/text.h"
#include "os/modules.h"
#include "support/unit.h"

static bool exists(const char *name) {
    static const char *const names[] = {"CLBlastSgemmWithTempBuffer",
                                        "CLBlastZgemmWithTempBuffer",
                                        "CLBlastHGemmTempBufferSize",
                                        "CLBlastCherk",
                                        "CLBlastiDamax",
                                        "CLBlastScnrm2",
                                        "CLBlastSgemmBatched",
                                        NULL};
    int at = sp_words_find(names, name);
    return at >= 0 && strcmp(names[at], name) == 0;
}

TEST(both_manglings_lead_to_the_c_routine) {
    static const char *const cases[][2] = {
        {"??$Gemm@M@clblast@@YA?AW4StatusCode@0@", "CLBlastSgemmWithTempBuffer"},
        {"??$Gemm@V?$complex@N@std@@@clblast@@YA?AW4StatusCode@0@", "CLBlastZgemmWithTempBuffer"},
        {"??$GemmTempBufferSize@G@clblast@@YA?AW4StatusCode@0@", "CLBlastHGemmTempBufferSize"},
        {"??$Herk@M@clblast@@YA?AW4StatusCode@0@", "CLBlastCherk"},
        {"_ZN7clblast4AmaxIdEENS_10StatusCodeE", "CLBlastiDamax"},
        {"_ZN7clblast4Nrm2ISt7complexIfEEENS_10StatusCodeE", "CLBlastScnrm2"},
        {"_ZN7clblast11GemmBatchedIfEENS_10StatusCodeE", "CLBlastSgemmBatched"}};
    char name[64];
    for (size_t i = 0; i < SP_COUNT(cases); i++) {
        assert_true(sp_os_c_name(cases[i][0], exists, name));
        assert_string_equal(name, cases[i][1]);
    }
    assert_false(sp_os_c_name("_ZN7clblast10ClearCacheEv", exists, name));
    assert_false(sp_os_c_name("??$Gemm@M@other@@YA?AW4StatusCode@0@", exists, name));
    assert_false(sp_os_c_name("_ZN7clblast99Gemm", exists, name));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(both_manglings_lead_to_the_c_routine)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
