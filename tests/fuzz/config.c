/* Any bytes as a config file, and then as keys typed under it. */
#include "tui/cli/config.h"
#include "keymaps/key_parser.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct config config;
    struct error error = {0};
    if (config_parse(&config, (struct text){(const char *)data, size}, NULL, "vi", &error)) {
        struct key_parser parser = {0};
        struct buffer text = {0};
        struct request request;
        struct sequence unbound;
        for (size_t i = 0; i < size; i++)
            key_parser_press(&parser, &config.keymap, (enum context)(size % CONTEXTS), data[i], &request,
                             &unbound);
        for (enum action action = 0; action < ACTIONS; action++)
            keymap_list_keys(&config.keymap, action, &text);
        buffer_free(&text);
    } else if (!error_is_set(&error)) {
        abort();
    }
    config_free(&config);
    return 0;
}
