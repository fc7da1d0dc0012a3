/* The floor for JSON: parses a file with yajl, and does nothing with it. */
#include <stdio.h>
#include <yajl/yajl_parse.h>

int main(int count, char **arguments)
{
    static unsigned char bytes[1 << 16];
    FILE *file = count == 2 ? fopen(arguments[1], "rb") : NULL;
    if (!file)
        return 2;
    yajl_handle parser = yajl_alloc(NULL, NULL, NULL);
    yajl_config(parser, yajl_dont_validate_strings, 1);
    yajl_status status = yajl_status_ok;
    while (status == yajl_status_ok && !feof(file) && !ferror(file))
        status = yajl_parse(parser, bytes, fread(bytes, 1, sizeof bytes, file));
    yajl_free(parser);
    fclose(file);
    return status != yajl_status_ok;
}
