// Usage: from_cpp lit.vert.spv lit.frag.spv
#include <memory>
#include <thread>
#include <vector>

#include "calls.h"

int main(int argc, char **argv) {
    CHECK(argc == 3);
    Pipeline pipeline = open_pipeline(argv[1], argv[2]);
    test_alone(&pipeline);

    std::vector<std::thread> threads;
    for (int i = 0; i < THREAD_COUNT; i++) {
        threads.emplace_back(test_in_thread, &pipeline);
    }
    for (std::thread &thread : threads) {
        thread.join();
    }

    // An output needs neither its shader nor its options.
    std::unique_ptr<OrchilOutput, decltype(&orchil_output_free)> output(
        translate(pipeline.vertex, pipeline.options), orchil_output_free);
    close_pipeline(&pipeline);
    CHECK(strstr(orchil_output_info(output.get())->code, "SV_Position"));
}
