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

extern "C" {
void* malloc(size_t bytes);
void free(void* memory);
void* memcpy(void* to, const void* from, size_t bytes);
void* memmove(void* to, const void* from, size_t bytes);
int memcmp(const void* a, const void* b, size_t bytes);
char* getenv(const char* name);
int atoi(const char* text);
unsigned long getauxval(unsigned long key);

File* open_memstream(char** text, size_t* size);
int fprintf(File* file, const char* format, ...);
int dprintf(int descriptor, const char* format, ...);
int fclose(File* file);

int sched_yield();
int sched_getaffinity(int process, size_t bytes, void* mask);
int pthread_create(Thread* thread, const void* attributes, void* (*run)(void*), void* argument);
int pthread_join(Thread thread, void** result);
int pthread_mutex_lock(Opaque* mutex);
int pthread_mutex_unlock(Opaque* mutex);
int pthread_cond_wait(Opaque* condition, Opaque* mutex);
int pthread_cond_broadcast(Opaque* condition);
}

} // namespace sylvite::runtime::libc
