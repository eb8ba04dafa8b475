// Runs a shader on the CPU: dispatch GROUPS_X GROUPS_Y GROUPS_Z THREADS_X THREADS_Y THREADS_Z [ADDRESS FILE]...
//
// The files are the buffers and textures, and are changed in place. Each lies at its address, or
// anywhere if that is 0. Each thread is a coroutine that runs until it ends, meets a barrier or is
// preempted, so no two run at once.
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>
#include <ucontext.h>

enum { STACK_BYTES = 1 << 20, FIRST_FILE = 7 };

enum State { READY, AT_BARRIER, ENDED };

struct Position {
    unsigned groups[3], size[3], group[3], thread[3], index;
};

struct Thread {
    ucontext_t context;
    struct Position position;
    char *stack;
    enum State state;
};

// The check appends this to the MSL.
void orchil_invoke(void **files, const struct Position *position);

static void **files;
static ucontext_t scheduler;
static struct Thread *current;

static void suspend(enum State state) {
    current->state = state;
    swapcontext(&current->context, &scheduler);
}

void orchil_barrier(void) { suspend(AT_BARRIER); }

void orchil_preempt(unsigned long address) {
    if (address - (unsigned long)current->stack >= STACK_BYTES) suspend(READY);
}

void orchil_discard(void) { puts("discarded"); }

void orchil_print(unsigned long bits) { printf("%lu\n", bits); }

static void run_thread(void) {
    orchil_invoke(files, &current->position);
    current->state = ENDED;
}

static void split(unsigned index, const unsigned extent[3], unsigned parts[3]) {
    for (int axis = 0; axis < 3; index /= extent[axis++]) parts[axis] = index % extent[axis];
}

static void start(struct Thread *thread, struct Position position) {
    split(position.index, position.size, position.thread);
    thread->position = position;
    thread->state = READY;
    if (!thread->stack) thread->stack = malloc(STACK_BYTES);
    getcontext(&thread->context);
    thread->context.uc_stack.ss_sp = thread->stack;
    thread->context.uc_stack.ss_size = STACK_BYTES;
    thread->context.uc_link = &scheduler;
    makecontext(&thread->context, run_thread, 0);
}

// Resumes each thread that is in `state` once, and says whether there was any.
static int resume(struct Thread *threads, unsigned count, enum State state) {
    int found = 0;
    for (current = threads; current < threads + count; current++) {
        if (current->state != state) continue;
        found = 1;
        swapcontext(&scheduler, &current->context);
    }
    return found;
}

static void run_group(struct Thread *threads, unsigned count, struct Position position) {
    for (position.index = 0; position.index < count; position.index++)
        start(&threads[position.index], position);
    while (resume(threads, count, READY) || resume(threads, count, AT_BARRIER)) {}
}

int main(int argc, char **argv) {
    alarm(20);
    struct Position position = {0};
    for (int axis = 0; axis < 3; axis++) {
        position.groups[axis] = atoi(argv[1 + axis]);
        position.size[axis] = atoi(argv[4 + axis]);
    }
    files = calloc(argc, sizeof *files);
    for (int index = 0; FIRST_FILE + 2 * index < argc; index++) {
        void *address = (void *)atol(argv[FIRST_FILE + 2 * index]);
        const char *path = argv[FIRST_FILE + 2 * index + 1];
        int file = open(path, O_RDWR), flags = MAP_SHARED | (address ? MAP_FIXED_NOREPLACE : 0);
        files[index] = mmap(address, lseek(file, 0, SEEK_END), PROT_READ | PROT_WRITE, flags, file, 0);
        if (files[index] == MAP_FAILED) {
            perror(path);
            return 1;
        }
    }
    unsigned groups = position.groups[0] * position.groups[1] * position.groups[2];
    unsigned count = position.size[0] * position.size[1] * position.size[2];
    struct Thread *threads = calloc(count, sizeof *threads);
    for (unsigned group = 0; group < groups; group++) {
        split(group, position.groups, position.group);
        run_group(threads, count, position);
    }
    return 0;
}
