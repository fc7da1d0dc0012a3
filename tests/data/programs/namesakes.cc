// Functions that share a name, inlined and not. One file makes both units of each program:
//   flags="-O1 -fdebug-prefix-map=$PWD=/src -fno-exceptions -fno-asynchronous-unwind-tables -c namesakes.cc"
//   g++ -g $flags -o 1.o; g++ -g $flags -DSECOND -o 2.o; ld -z noseparate-code -o namesakes 1.o 2.o
// namesakes-clang is made alike by clang++, namesakes-lines by g++ -g1, namesakes-bare by strip --strip-debug.
#define INLINE __attribute__((always_inline))
#define APART __attribute__((noinline))

extern volatile long sink;
extern void (*volatile taken)(long);

INLINE static inline void shared(long n) { sink += n; }

#ifdef SECOND
#line 1 "second.cc"
volatile long sink;
void (*volatile taken)(long);
APART static void twin() { sink += 2; }
void second() { twin(); shared(sink); taken = shared; }
#else
#line 100 "first.cc"
namespace {
struct Parser {
    INLINE void run(long n) { sink += 3 * n; }
    INLINE void run(const char *text, unsigned long n) const { sink += text[n]; }
};
struct Writer {
    INLINE void run(long n) { sink += 5 * n; }
};
template <class T, int N> struct Box {
    template <class F> INLINE T apply(F f, void (*)(long)) { f(N); sink += N; return T(); }
};
}

APART static void twin() { sink += 7; }
void second();

APART void shade()
{
    auto first = [](long n) INLINE { sink += 9 * n; }; auto other = [](long n) INLINE { sink -= n; };
    Box<short, 4>().apply(first, nullptr);
    Box<short, 4>().apply(other, nullptr);
    sink = 0;
    first(sink);
}

extern "C" void _start()
{
    Parser().run(sink);
    Parser().run("text", sink);
    Writer().run(sink);
    shared(sink);
    shade();
    twin();
    second();
}
#endif
