/* Names that are not UTF-8, in pages and in the files of CLBlast's tuners. */
#include "base/utf8.h"
#include "clblast/files/tuner_file.h"
#include "database/files/results_reader.h"
#include "os/file.h"
#include "report/markup.h"
#include "support/unit.h"

#include <stdlib.h>
#include <string.h>

TEST(only_whole_shortest_characters_are_valid) {
    const char *const invalid[] = {
        "\xE9",    "\xC3", "\x80", "\xC0\xAF", "\xE0\x80\xAF", "\xED\xA0\x80", "\xF4\x90\x80\x80",
        "\xE2\x82"};
    for (size_t i = 0; i < SP_COUNT(invalid); i++) {
        char *copy = sp_utf8_copy(invalid[i]);
        assert_false(sp_utf8_is_valid(invalid[i]));
        assert_true(sp_utf8_is_valid(copy) && sp_utf8_same(copy, invalid[i]));
        free(copy);
    }
    char *copy = sp_utf8_copy("aé€😀");
    assert_string_equal(copy, "aé€😀");
    free(copy);
}

TEST(a_page_has_only_characters_that_xml_allows) {
    sp_os_memory memory;
    FILE *out = sp_os_memory_open(&memory);
    sp_page_text(&(sp_page){out, SP_HTML, NULL}, "\xE9<é\x99\xEF\xBF\xBFļ");
    char *text = sp_os_memory_close(&memory);
    assert_string_equal(text, "é&#60;é  ļ");
    free(text);
}

TEST(a_tuner_file_gives_back_the_bytes_of_a_name) {
    sp_device_info info = {.identity = {"GPU", "Acme", "", "Rocket\xAE"}};
    sp_section section = sp_section_start(&info, SP_SINGLE, SP_SWITCH_FAMILY, "selection");
    assert_int_equal(sp_section_add_single(&section, SP_SWITCH_PARAMETER, 64, 1, NULL), SP_OK);
    assert_int_equal(sp_section_seal(&section, NULL), SP_OK);
    sp_os_memory memory;
    FILE *out = sp_os_memory_open(&memory);
    assert_int_equal(sp_tuner_file_write(out, &section, section.family, NULL), SP_OK);
    char *text = sp_os_memory_close(&memory);
    assert_non_null(strstr(text, "\"Rocket®\""));
    sp_db db;
    assert_int_equal(sp_results_parse(text, &db, &(sp_results_form){0}, NULL), SP_OK);
    assert_int_equal(sp_map_compare(&db.sections[0].head, &section.head), 0);
    sp_db_free(&db);
    sp_section_free(&section);
    free(text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_whole_shortest_characters_are_valid),
        cmocka_unit_test(a_page_has_only_characters_that_xml_allows),
        cmocka_unit_test(a_tuner_file_gives_back_the_bytes_of_a_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
