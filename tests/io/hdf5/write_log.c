/* Preloaded into a program, this appends each pwrite and ftruncate to the file that WRITE_LOG
 * names: the offset, the number of bytes (-1 for a new size), and the bytes. */
#define _GNU_SOURCE
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static void record(int descriptor, int64_t offset, int64_t count, const void* bytes) {
    char link[64];
    char path[4096] = {0};
    snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
    if (readlink(link, path, sizeof path - 1) < 0 || !strstr(path, ".vtkhdf")) return;
    FILE* log = fopen(getenv("WRITE_LOG"), "ab");
    const int64_t head[2] = {offset, count};
    fwrite(head, sizeof head, 1, log);
    if (count > 0) fwrite(bytes, count, 1, log);
    fclose(log);
}

ssize_t pwrite(int descriptor, const void* bytes, size_t count, off_t offset) {
    record(descriptor, offset, (int64_t)count, bytes);
    return syscall(SYS_pwrite64, descriptor, bytes, count, offset);
}

int ftruncate(int descriptor, off_t size) {
    record(descriptor, size, -1, NULL);
    return (int)syscall(SYS_ftruncate, descriptor, size);
}
