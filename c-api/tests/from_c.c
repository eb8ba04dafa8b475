// Usage: from_c lit.vert.spv lit.frag.spv
#include <pthread.h>

#include "calls.h"

static void *run_thread(void *shared) {
    test_in_thread((const Pipeline *)shared);
    return NULL;
}

int main(int argc, char **argv) {
    CHECK(argc == 3);
    Pipeline pipeline = open_pipeline(argv[1], argv[2]);
    test_alone(&pipeline);

    // The stack that the header asks for.
    pthread_attr_t attributes;
    CHECK(!pthread_attr_init(&attributes) && !pthread_attr_setstacksize(&attributes, 512 << 10));
    pthread_t threads[THREAD_COUNT];
    for (int i = 0; i < THREAD_COUNT; i++) {
        CHECK(!pthread_create(&threads[i], &attributes, run_thread, &pipeline));
    }
    for (int i = 0; i < THREAD_COUNT; i++) {
        CHECK(!pthread_join(threads[i], NULL));
    }
    close_pipeline(&pipeline);
    return 0;
}
