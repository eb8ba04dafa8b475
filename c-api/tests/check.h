// What the test programs share. It compiles as C and as C++.
#ifndef CHECK_H
#define CHECK_H

#include <stdio.h>
#include <stdlib.h>

// Unlike `assert`, it stays in a release build.
#define CHECK(...) ((__VA_ARGS__) ? (void)0 : fail(__FILE__, __LINE__, #__VA_ARGS__))

static inline void fail(const char *file, int line, const char *condition) {
    fprintf(stderr, "%s:%d: failed: %s\n", file, line, condition);
    exit(1);
}

// Reads a whole file into `room`, and gives its size.
static inline size_t read_file(const char *path, void *room, size_t room_size) {
    FILE *file = fopen(path, "rb");
    CHECK(file);
    size_t size = fread(room, 1, room_size, file);
    CHECK(feof(file));
    fclose(file);
    return size;
}

#endif
