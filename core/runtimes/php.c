/* PHP. Xdebug names what is built in "php::strlen". */
#include "core/base/scan.h"
#include "core/runtimes/runtime.h"

/* clang-format off */
static const struct role roles[] = {
    UNKNOWN_ROLE,
    {CATEGORY_PROFILER, "xdebug_profiler_*", "the profiler's own work"},
    {CATEGORY_COLLECTOR, "php::gc_collect_cycles", "collections that the program asked for", TRAIT_PART},
    {CATEGORY_COLLECTOR, "zend_gc_collect_cycles|gc_scan*|gc_mark_grey|gc_collect_white", "PHP's cycle collector"},
    {CATEGORY_COMPILER, "compile_file|compile_string|zend_compile*|zendparse|zend_jit_op_array|zend_jit_compile_*",
     "compiling PHP"},
    {CATEGORY_ALLOCATOR, "_emalloc*|_efree*|_erealloc*|_ecalloc|zend_mm_*", "allocating or freeing memory"},
    {CATEGORY_LOCKS, "php::flock|php::sem_acquire", "waiting for a lock"},
    {CATEGORY_WAITING, "php::sleep|php::usleep|php::time_nanosleep|php::time_sleep_until", "a sleep"},
    {CATEGORY_WAITING,
     "php::stream_select|php::stream_socket_accept|php::stream_socket_client|php::fsockopen|php::curl_exec|"
     "php::curl_multi_select|php::mysql_query|php::mysqli_query|php::mysqli->query|php::mysqli_stmt->execute|"
     "php::pg_query*|php::pg_execute|php::Redis->*", "waiting for a server"},
    {CATEGORY_WAITING, "php::PDO->query|php::PDO->exec|php::PDOStatement->execute", "waiting for a database"},
    {CATEGORY_PROGRAM, "execute_ex", "PHP's interpreter loop", TRAIT_GLUE},
    {CATEGORY_PROGRAM, "php::*|zend_*|ZEND_*|zif_*", "built into PHP"},
    {0},
};

static const struct advice advice[] = {
    {CATEGORY_COLLECTOR,
     "PHP is looking for cycles among objects and arrays. gc_status() shows how many runs freed how much; if they "
     "free little, call gc_disable() around the work."},
    {CATEGORY_COMPILER,
     "PHP is compiling scripts. OPcache keeps them compiled between requests, but not what eval is given."},
    {0},
};

/* For names without files. */
static const char popular[] =
    "Amp|Aws|Cake|Carbon|Composer|DI|Doctrine|Drupal|Faker|FastRoute|Google|GuzzleHttp|Illuminate|Laminas|Laravel|"
    "League|Magento|Monolog|Nette|PHPUnit|PhpParser|Predis|Psr|Ramsey|React|Sentry|Slim|Smarty|Symfony|Twig|Zend|yii";
/* clang-format on */

static struct text package(const struct parsed_function *parsed, struct buffer *room)
{
    (void)room;
    struct text path = parsed->file, inside;
    const struct text first = leading_parts(parsed->name, '\\', 1);
    if (text_starts(parsed->name, "php::") || text_is(path, "php:internal"))
        return text_of("");
    if (first.length < parsed->name.length && !text_holds(first, ":"))
        return first;
    if (scan_after_last(&path, "/vendor/", &inside))
        return leading_parts(inside, '/', 2);
    return script_folder(path);
}

const struct runtime php_runtime = {
    .name = "PHP's built-ins",
    .execution = RUNS_SCRIPTS,
    .sources = "php:internal|*.php|*.phtml|*eval()'d code",
    .binaries = "php|php5*|php7*|php8*|php-fpm*|php-cgi*|libphp*|xdebug.so|opcache.so",
    .signs = "{main}|php::*|execute_ex|zend_execute*",
    .roles = roles,
    .advice = advice,
    .package = package,
    .library_paths =
        "php:internal|phar://*|/usr/share/php/*|/usr/share/pear/*|vendor/*|*/vendor/*|*/wp-includes/*",
    .popular = popular,
};
