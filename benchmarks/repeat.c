/* Calls a function of the C library in a native loop, so that ctypes' own cost is not timed. Every
 * argument is an integer or a pointer, and the 64-bit calling conventions ignore spare ones. */
#include <stddef.h>

typedef int (*function)(size_t, size_t, size_t, size_t, size_t, size_t, size_t, size_t, size_t);

int repeat(function call, const size_t words[9], size_t times) {
  int status = 0;
  while (times-- > 0) {
    status = call(words[0], words[1], words[2], words[3], words[4], words[5], words[6], words[7],
                  words[8]);
  }
  return status;
}
