/* HotSpot, and the languages that run on it. */
#include "core/base/scan.h"
#include "core/runtimes/runtime.h"

/* clang-format off */
static const struct role roles[] = {
    UNKNOWN_ROLE,
    {CATEGORY_PROFILER,
     "JfrRecorder*|JfrThreadSampl*|jdk.jfr.internal.*|one.profiler.*|module=libasyncProfiler*|thread=JFR *",
     "the profiler's own work", TRAIT_LOOP},

    {CATEGORY_COLLECTOR,
     "ConcurrentGCThread::run*|GCTaskThread::run*|GangWorker::*|WorkerThread::run*|G1ConcurrentMarkThread::*|"
     "G1ConcurrentRefineThread::*|G1PrimaryConcurrentRefineThread::*|G1SecondaryConcurrentRefineThread::*|"
     "G1ServiceThread::*|ZDriver*|ZDirector*|ShenandoahControlThread::*|"
     "thread=GC Thread#*|thread=GC task thread*|thread=G1 *|thread=ZWorker*|thread=ZDriver*|thread=XWorker*|"
     "thread=Shenandoah *|thread=Gang worker*",
     "a thread of the JVM's collector", TRAIT_LOOP},
    {CATEGORY_COLLECTOR,
     "VM_G1*|VM_ParallelGC*|VM_ParallelCollect*|VM_SerialCollect*|VM_SerialGC*|VM_GenCollect*|VM_GC*|VM_CollectFor*|"
     "VM_ZMark*|VM_ZRelocate*|VM_Shenandoah*|SerialFullGC::*|SerialHeap::do_*|SerialHeap::collect*|MarkSweep::*|"
     "GenMarkSweep::*|GenCollectedHeap::do_collection*|DefNewGeneration::collect*|DefNewGeneration::copy_to*|"
     "G1ConcurrentMark::*|G1CM*|G1Evacuate*|G1ParScan*|G1ParEvacuate*|G1ParTask::*|G1YoungCollector::*|"
     "G1FullCollector::*|G1FullGC*|G1RebuildRemSet*|G1RemSet::*|G1BatchedTask::*|G1BatchedGangTask::*|"
     "G1CollectedHeap::do_collection_pause*|PSScavenge::*|PSParallelCompact::*|PSPromotionManager::*|"
     "ParCompactionManager::*|ScavengeRootsTask::*|ZMark*|ZRelocate*|ShenandoahConcurrent*|ShenandoahMark*|GC_active",
     "the JVM's collector"},
    {CATEGORY_COLLECTOR, "java.lang.System.gc", "collections that the program asked for", TRAIT_PART},

    {CATEGORY_COMPILER,
     "CompileBroker::compiler_thread_loop|thread=C1 Compiler*|thread=C2 Compiler*|thread=JVMCI*",
     "a thread of the JIT compiler", TRAIT_LOOP},
    {CATEGORY_COMPILER, "C2Compiler::compile_method", "C2, the optimising compiler", TRAIT_PART},
    {CATEGORY_COMPILER, "Compiler::compile_method", "C1, the quick compiler", TRAIT_PART},
    {CATEGORY_COMPILER,
     "CompileBroker::invoke_compiler_on_method|Compile::*|Compilation::*|PhaseChaitin::*|PhaseIdealLoop::*|"
     "PhaseIterGVN::*|PhaseCFG::*|PhaseLive::*|LinearScan::*|GraphBuilder::*", "the JIT compiler"},

    {CATEGORY_ALLOCATOR, "MemAllocator::*|OptoRuntime::new_*|InstanceKlass::allocate_*|Runtime1::new_*",
     "allocating on the heap"},

    {CATEGORY_LOCKS,
     "ObjectMonitor::enter*|ObjectMonitor::EnterI*|ObjectMonitor::exit*|ObjectMonitor::TrySpin*|"
     "ObjectMonitor::try_spin*|ObjectSynchronizer::enter*|SharedRuntime::complete_monitor_*",
     "entering or leaving a synchronized block"},
    {CATEGORY_LOCKS,
     "java.util.concurrent.locks.Reentrant*|java.util.concurrent.locks.StampedLock*", "taking or releasing a lock"},

    {CATEGORY_WAITING, "java.lang.Object.wait*", "a wait for a notification"},
    {CATEGORY_WAITING, "java.lang.Thread.sleep*|java.lang.VirtualThread.sleep*", "a sleep"},
    {CATEGORY_WAITING, "jdk.internal.misc.Unsafe.park|sun.misc.Unsafe.park|java.lang.VirtualThread.park*",
     "parked, as at a queue or a future"},
    {CATEGORY_WAITING,
     "sun.nio.ch.EPoll.wait|sun.nio.ch.EPollArrayWrapper.epollWait|sun.nio.ch.KQueue.poll|sun.nio.ch.WEPoll.wait|"
     "sun.nio.ch.Net.accept|sun.nio.ch.Net.poll*|sun.nio.ch.ServerSocketChannelImpl.accept0|"
     "java.net.PlainSocketImpl.socketAccept|io.netty.channel.epoll.Native.epollWait*|"
     "io.netty.channel.kqueue.Native.keventWait", "a wait for a connection or an event"},
    {CATEGORY_WAITING,
     "java.lang.ref.Reference.waitForReferencePendingList|java.lang.ProcessHandleImpl.waitForProcessExit0|"
     "sun.nio.fs.LinuxWatchService.poll", "a wait for work"},
    /* To the JVM such a thread is RUNNABLE. */
    {CATEGORY_WAITING,
     "sun.nio.ch.SocketDispatcher.read0|sun.nio.ch.SocketDispatcher.readv0|java.net.SocketInputStream.socketRead0|"
     "sun.nio.ch.DatagramChannelImpl.receive0", "a read from a socket", TRAIT_BY_CLOCK},
    {CATEGORY_WAITING,
     "sun.nio.ch.Net.connect0|java.net.PlainSocketImpl.socketConnect|java.net.Inet4AddressImpl.lookupAllHostAddr|"
     "java.net.Inet6AddressImpl.lookupAllHostAddr", "connecting to a server", TRAIT_BY_CLOCK},

    {CATEGORY_PROGRAM, "Interpreter", "bytecode that is not yet compiled", TRAIT_GLUE},
    {CATEGORY_PROGRAM,
     "call_stub|StubRoutines*|itable stub|vtable stub|vtable chunks|I2C/C2I adapters*|JavaCalls::*", NULL, TRAIT_GLUE},

    {CATEGORY_LOCKS, "state=BLOCKED"},
    {CATEGORY_WAITING, "state=WAITING|state=TIMED_WAITING|state=SLEEPING"},
    {0},
};

static const struct advice advice[] = {
    {CATEGORY_COLLECTOR,
     "The JVM is finding and freeing unused objects. Run it with -Xlog:gc: if much is left after each collection, "
     "the heap is too small (-Xmx) or something leaks, and if little is, the program allocates too fast."},
    {CATEGORY_COMPILER,
     "The JVM is compiling hot methods, on threads of its own. Most of that comes early, so record again once the "
     "program has warmed up. A program that is always short-lived can skip the dearer compiler with "
     "-XX:TieredStopAtLevel=1."},
    {CATEGORY_LOCKS,
     "These threads are held up at a lock. Make the code that holds it do less, or split the data that it guards. "
     "jstack -l shows who holds each.", KIND_BIT(METRIC_WALL)},
    {0},
};

static const char standard[] =
    "java.*|javax.*|jdk.*|sun.*|com.sun.*|org.w3c.*|org.xml.*|org.graalvm.*|kotlin|kotlin.*|kotlinx.*|scala|scala.*|"
    "groovy.*|org.codehaus.groovy*|clojure|clojure.*";

static const char popular[] =
    "akka.*|brave|brave.*|ch.qos.*|com.amazonaws*|com.codahale.*|com.datadog*|com.datastax.*|com.esotericsoftware.*|"
    "com.fasterxml.*|com.github.benmanes.*|com.google.*|com.hazelcast.*|com.ibm.*|com.intellij.*|com.lmax.*|"
    "com.microsoft.*|com.mongodb*|com.mysql.*|com.netflix.*|com.newrelic.*|com.oracle.*|com.rabbitmq.*|"
    "com.squareup.*|com.typesafe.*|com.zaxxer.*|datadog.*|feign|feign.*|freemarker.*|graphql|graphql.*|"
    "io.dropwizard*|io.github.resilience4j*|io.grpc*|io.helidon.*|io.javalin*|io.ktor.*|io.lettuce.*|io.micrometer.*|"
    "io.micronaut.*|io.netty.*|io.opentelemetry.*|io.prometheus.*|io.quarkus*|io.reactivex*|io.sentry*|io.smallrye.*|"
    "io.undertow*|io.vertx.*|it.unimi.*|jakarta.*|jpprof*|junit.*|net.bytebuddy*|net.sf.*|okhttp3*|okio|oracle.*|org.antlr.*|"
    "org.apache.*|org.aspectj.*|org.bouncycastle.*|org.bson*|org.codehaus.*|org.eclipse.*|org.elasticsearch*|"
    "org.glassfish.*|org.gradle.*|org.h2|org.h2.*|org.hibernate*|org.hsqldb*|org.jboss.*|org.jetbrains.*|org.joda.*|"
    "org.jooq*|org.json|org.jsoup*|org.junit*|org.mariadb.*|org.mockito*|org.mybatis.*|org.objectweb.*|org.openjdk.*|"
    "org.postgresql*|org.quartz*|org.redisson*|org.rocksdb|org.slf4j*|org.springframework*|org.sqlite*|org.testng*|"
    "org.thymeleaf*|org.wildfly.*|org.xnio*|org.yaml.*|reactor.*|redis.clients.*|retrofit2*|software.amazon.*";
/* clang-format on */

static bool spells(const struct parsed_function *parsed)
{
    const struct name_parts *parts = &parsed->parts;
    const struct text after_class = {parts->class_name.start + parts->class_name.length, 1};
    const bool is_of_class = parts->class_name.length && after_class.start < parts->own.start;
    return is_of_class && (!text_is(after_class, ":") || text_holds(parsed->name, ":::") ||
                           text_holds(parsed->name, "/") || text_holds(parts->package, "."));
}

static struct text package(const struct parsed_function *parsed, struct buffer *room)
{
    buffer_cut(room, 0);
    if (spells(parsed))
        buffer_add(room, parsed->parts.package);
    for (size_t i = 0; i < room->length; i++)
        if (room->bytes[i] == '/')
            room->bytes[i] = '.';
    return buffer_text(room);
}

/* A method is listed as "java.lang.Thread.sleep", however its profiler writes it. */
static struct text listed_name(const struct parsed_function *parsed, struct buffer *room)
{
    if (package(parsed, room).length == 0)
        return plain_listed_name(parsed);
    buffer_printf(room, ".%.*s.%.*s", TEXT_ARGS(parsed->parts.class_name), TEXT_ARGS(parsed->parts.own));
    return buffer_text(room);
}

/* The owner's domain, backwards. On a host of many projects it has one part more. */
static struct text family(struct text package)
{
    const struct text first = leading_parts(package, '.', 1);
    if (first.length > strlen("info"))
        return first;
    struct text rest = text_from(package, first.length + 1);
    const bool is_shared = scan_literal(&rest, "github.") || scan_literal(&rest, "gitlab.") ||
                           scan_literal(&rest, "co.") || scan_literal(&rest, "com.") ||
                           scan_literal(&rest, "ac.");
    return leading_parts(package, '.', is_shared ? 3 : 2);
}

static bool is_entry(const struct parsed_function *parsed, struct text package)
{
    (void)package;
    return text_is(parsed->parts.own, "main");
}

const struct runtime jvm_runtime = {
    .name = "the JVM",
    .execution = RUNS_BYTECODE,
    .sources = "*.java|*.kt|*.scala|*.groovy|*.clj",
    .binaries = "java|libjvm.*|libjava.*|libjli.*|libnio.*|libjimage.*|libzip.dylib|libasyncProfiler*",
    .signs =
        "java.*|java/*|Ljava/*|jdk.*|jdk/*|sun.*|sun/*|JavaCalls::*|JavaThread::*|JavaMain|ThreadJavaMain|"
        "thread_native_entry*|java_start*|CompileBroker::*|VMThread::*|GangWorker::*|ConcurrentGCThread::*",
    .spells = spells,
    .roles = roles,
    .listed_name = listed_name,
    .advice = advice,
    .package = package,
    .standard = standard,
    .popular = popular,
    .family = family,
    .is_entry = is_entry,
};
