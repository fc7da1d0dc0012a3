/* CPython. */
#include "core/base/scan.h"
#include "core/runtimes/runtime.h"

/* clang-format off */
static const struct role roles[] = {
    UNKNOWN_ROLE,
    {CATEGORY_PROFILER, "<method 'disable' of '_lsprof.Profiler' objects>", "the profiler's own work"},
    {CATEGORY_COLLECTOR, "<built-in method gc.collect>", "collections that the program asked for", TRAIT_PART},
    /* Without frame pointers, what the collector calls has no caller. */
    {CATEGORY_COLLECTOR,
     "<GC>|gc_collect_main|gc_collect_region|gc_collect_young|gc_collect_increment|gc_collect_with_callback|"
     "_PyGC_Collect*|_PyObject_GC_Collect*|deduce_unreachable|subtract_refs|move_unreachable|update_refs|"
     "visit_decref|visit_reachable|visit_add_to_container|untrack_tuples|untrack_dicts|*_traverse",
     "Python's cycle collector"},
    {CATEGORY_COMPILER, "_PyOptimizer_Optimize|_PyJIT_Compile", "the JIT compiler"},
    {CATEGORY_ALLOCATOR,
     "_PyObject_Malloc|_PyObject_Free|_PyObject_Realloc|_PyObject_Calloc|PyObject_Malloc|PyObject_Free|"
     "PyObject_Realloc|PyMem_Malloc|PyMem_Free|PyMem_Realloc|pymalloc_alloc|pymalloc_free|allocate_from_new_pool",
     "allocating or freeing memory"},
    {CATEGORY_LOCKS, "take_gil", "waiting for the interpreter's lock"},
    /* Queues, events and joins all end here. */
    {CATEGORY_WAITING, "<method 'acquire' of '_thread.*|<method 'join' of '_thread.*|<method 'get' of '_queue.*",
     "waiting for a lock, a queue or a thread"},
    {CATEGORY_WAITING, "<built-in method time.sleep>|time.sleep", "a sleep"},
    {CATEGORY_WAITING,
     "<built-in method select.select>|<method 'poll' of 'select.*|<method 'control' of 'select.*|"
     "<built-in method posix.waitpid>|<method 'recv*|<method '_accept' of *|<method 'connect' of '_socket.*|"
     "<method 'read' of '_ssl._SSLSocket*|<built-in method _socket.getaddrinfo>", "waiting for input or an event"},
    /* A sampler sees only the Python code around such a call. */
    {CATEGORY_WAITING,
     "threading.py:wait|threading.py:Condition.wait|threading.py:_wait_for_tstate_lock|threading.py:join|"
     "threading.py:Thread.join|subprocess.py:_try_wait", "waiting for another thread or process"},
    {CATEGORY_WAITING,
     "selectors.py:select|selectors.py:EpollSelector.select|selectors.py:_PollLikeSelector.select|socket.py:accept|"
     "socket.py:socket.accept|socket.py:readinto|socket.py:SocketIO.readinto", "waiting for input or an event"},
    {CATEGORY_WAITING, "state=idle"},
    {CATEGORY_PROGRAM, "state=active*|state=gil", NULL, TRAIT_RUNS},
    {CATEGORY_PROGRAM, "_PyEval_EvalFrame*", "Python's interpreter loop", TRAIT_GLUE},
    {CATEGORY_PROGRAM, "<built-in *|<method '*|<function *|<native>|_Py*|PyObject_*|PyEval_*|Py_*|PyRun_*"},
    {0},
};

static const struct advice advice[] = {
    {CATEGORY_COLLECTOR,
     "Python is looking for cycles among container objects, which costs more the more of them are alive. "
     "gc.freeze() exempts those that are there to stay, and gc.set_threshold(50000) makes it look less often."},
    {CATEGORY_ALLOCATOR, "This is the cost of making and freeing objects. tracemalloc shows which lines make them."},
    {0},
};

/* Less those that a script of the user's is apt to be named after, such as test and code. */
static const char standard[] =
    "__future__|__init__|_bootstrap*|_compiler|_parser|base_events|_bootlocale|_collections_abc|_compat_pickle|_compression|_distutils_hack|_py*|_sitebuiltins|_strptime|"
    "_sysconfigdata*|_weakrefset|abc|annotationlib|argparse|ast|asyncio|base64|bdb|bisect|bz2|cProfile|calendar|cgi|"
    "codecs|collections|compression|concurrent|configparser|contextlib|contextvars|copy|copyreg|csv|ctypes|curses|"
    "dataclasses|datetime|dbm|decimal|difflib|dis|distutils|doctest|email|encodings|enum|filecmp|fileinput|fnmatch|"
    "fractions|ftplib|functools|genericpath|getopt|getpass|gettext|glob|graphlib|gzip|hashlib|heapq|hmac|html|http|"
    "imaplib|importlib|inspect|io|ipaddress|json|keyword|linecache|locale|logging|lzma|mailbox|mimetypes|"
    "multiprocessing|ntpath|numbers|opcode|operator|optparse|os|pathlib|pdb|pickle|pkgutil|platform|plistlib|"
    "posixpath|pprint|profiling|pstats|pydoc|queue|quopri|random|re|reprlib|runpy|sched|secrets|selectors|shelve|"
    "shlex|shutil|signal|site|smtplib|socket|socketserver|sqlite3|sre_*|ssl|stat|statistics|string|struct|subprocess|"
    "sysconfig|tarfile|tempfile|textwrap|threading|timeit|tkinter|token|tokenize|tomllib|traceback|tracemalloc|types|"
    "typing|unittest|urllib|uuid|warnings|wave|weakref|webbrowser|wsgiref|xml|xmlrpc|zipfile|zipimport|zoneinfo";

static const char popular[] =
    "Crypto|MySQLdb|OpenSSL|PIL|_pytest|aio*|airflow|alembic|amqp|annotated_types|anyio|apscheduler|arrow|asgiref|"
    "astroid|asyncpg|attr|attrs|azure|babel|bcrypt|billiard|bleach|blinker|boto3|botocore|bottle|bs4|bson|cachetools|"
    "cattrs|celery|certifi|cffi|chardet|charset_normalizer|cherrypy|click|cloudpickle|colorama|confluent_kafka|"
    "coverage|cryptography|cv2|dask|datadog|datasets|dateutil|ddtrace|decorator|dill|distributed|django|django_*|dns|"
    "docutils|dotenv|duckdb|elasticsearch|eventlet|faker|falcon|fastapi|filelock|flask|flask_*|fsspec|gevent|google|"
    "graphene|graphql|greenlet|grpc|gunicorn|h11|h2|h5py|html5lib|httpcore|httpx|huggingface_hub|hypothesis|idna|"
    "importlib_metadata|IPython|itsdangerous|jax|jinja2|jmespath|joblib|jsonschema|jwt|kafka|keras|kombu|kubernetes|"
    "langchain*|lark|loguru|lxml|mako|markdown|markdown_it|markupsafe|marshmallow|matplotlib|mistune|more_itertools|"
    "mpmath|msgpack|multidict|mysql|networkx|newrelic|nltk|numba|numpy|openai|openpyxl|opentelemetry|orjson|packaging|"
    "pandas|paramiko|peewee|pendulum|pip|pkg_resources|plotly|pluggy|polars|prometheus_client|psutil|psycopg*|"
    "pyarrow|pydantic*|pygments|pymongo|pymysql|pyparsing|pyramid|pyroscope|pyspark|pytest|pytz|ray|redis|"
    "referencing|regex|requests|rest_framework|rich|ruamel|s3transfer|sanic|scipy|scrapy|seaborn|sentry_sdk|"
    "setuptools|shapely|simplejson|six|skimage|sklearn|sortedcontainers|soupsieve|spacy|sqlalchemy|sqlparse|starlette|"
    "statsmodels|structlog|sympy|tenacity|tensorflow|tokenizers|toml|tomli|tomlkit|toolz|torch|torchvision|tornado|"
    "tqdm|transformers|trio|twisted|typer|typing_extensions|ujson|urllib3|uvicorn|uvloop|waitress|websockets|werkzeug|"
    "wrapt|xarray|xgboost|yaml|yarl|zmq|zope";
/* clang-format on */

/* The path from the folder that it was imported from, if that can be told. */
static bool scan_import_root(struct text *path)
{
    struct text before = *path, after;
    if (scan_after_last(&before, "-packages/", path) || scan_literal(path, "<frozen "))
        return true;
    if (scan_after_last(&before, "/Lib/", path))
        return true;
    if (scan_after_last(&before, "/lib/python", &after) && scan_until(&after, "/", &before)) {
        *path = after;
        return true;
    }
    /* py-spy cuts a path down to just that. */
    return !path_is_whole(*path) && !text_starts(*path, ".") && !text_starts(*path, "<");
}

static struct text package(const struct parsed_function *parsed, struct buffer *room)
{
    (void)room;
    struct text path = parsed->file;
    if (!scan_import_root(&path))
        return text_starts(path, "<") ? text_of("") : script_folder(path);
    return leading_parts(leading_parts(leading_parts(path, '/', 1), '.', 1), '>', 1);
}

const struct runtime python_runtime = {
    .name = "Python's built-ins",
    .execution = RUNS_SCRIPTS,
    .sources = "<frozen *|*.py|*.pyx",
    .binaries = "python|python2*|python3*|Python|libpython*|*/lib-dynload/*",
    .signs = "_PyEval_EvalFrame*|Py_RunMain|Py_BytesMain|<built-in method *|<method '*",
    .roles = roles,
    .advice = advice,
    .package = package,
    .library_paths = "<frozen *|*/site-packages/*|*/dist-packages/*|*/lib/python2*|*/lib/python3*|"
                     "*/lib64/python3*|*/Lib/*",
    .standard = standard,
    .popular = popular,
};
