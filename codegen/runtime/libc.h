// The part of the C library that the runtime uses. It is declared here so that the runtime compiles
// for either architecture without that architecture's system headers.
#pragma once

#include <stddef.h>
#include <stdint.h>

namespace sylvite::runtime::libc {

struct File;
using Thread = unsigned long;

/// Room for a pthread mutex or condition variable, each of which starts as zeros on Linux.
struct Opaque {
  uint64_t words[8] = {};
};

struct Limit {
  uint64_t current = 0;
  uint64_t greatest = 0;
};

struct Time {
  int64_t seconds = 0;
  int64_t nanoseconds = 0;
};

#ifdef __x86_64__
inline constexpr long futex = 202;
#else
inline constexpr long futex = 98;
#endif

// Linux's numbers, which are the same on both architectures.
inline constexpr long futex_wait = 128;
inline constexpr long futex_wake = 129;
inline constexpr int monotonic_clock = 1;
inline constexpr uint64_t no_limit = UINT64_MAX;
inline constexpr int limit_of_data = 2;
inline constexpr int limit_of_addresses = 9;
inline constexpr int read_and_write = 0x3;
inline constexpr int private_anonymous_unreserved = 0x4022;
inline constexpr int advise_free = 8;
inline constexpr int advise_huge_pages = 14;

extern "C" {
void* malloc(size_t bytes);
void* calloc(size_t count, size_t bytes);
void free(void* memory);
void* mmap(void* address, size_t bytes, int protection, int flags, int descriptor, long offset);
int madvise(void* address, size_t bytes, int advice);
int getrlimit(int resource, Limit* limit);
void* memcpy(void* to, const void* from, size_t bytes);
void* memmove(void* to, const void* from, size_t bytes);
int memcmp(const void* a, const void* b, size_t bytes);
size_t strlen(const char* text);
int strcmp(const char* a, const char* b);
char* getenv(const char* name);
int atoi(const char* text);
unsigned long getauxval(unsigned long key);

File* open_memstream(char** text, size_t* size);
int fprintf(File* file, const char* format, ...);
int dprintf(int descriptor, const char* format, ...);
int fclose(File* file);

int atexit(void (*handler)());
long syscall(long number, ...);
int clock_gettime(int clock, Time* time);
int nanosleep(const Time* duration, Time* remainder);
int sched_yield();
int sched_getaffinity(int process, size_t bytes, void* mask);
int pthread_create(Thread* thread, const void* attributes, void* (*run)(void*), void* argument);
int pthread_atfork(void (*before)(), void (*in_parent)(), void (*in_child)());
int pthread_join(Thread thread, void** result);
int pthread_mutex_lock(Opaque* mutex);
int pthread_mutex_unlock(Opaque* mutex);
int pthread_cond_wait(Opaque* condition, Opaque* mutex);
int pthread_cond_broadcast(Opaque* condition);
}

} // namespace sylvite::runtime::libc
