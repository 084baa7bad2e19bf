// Compares an offloaded loop with the same loop run serially.

#ifndef XTEAM_SMOKE_SERIAL_HPP
#define XTEAM_SMOKE_SERIAL_HPP

#include "smoke.h"
#include <string.h>

/// Holds the values of some variables, to swap and compare them bit for bit.
class Snapshot {
public:
  template <class... T> explicit Snapshot(T &...variables) {
    (add(&variables, sizeof variables), ...);
  }
  Snapshot(const Snapshot &) = delete;
  ~Snapshot() {
    for (int i = 0; i < count; ++i)
      delete[] items[i].saved;
  }

  void swap() {
    for (int i = 0; i < count; ++i)
      for (size_t byte = 0; byte < items[i].size; ++byte) {
        const char held = items[i].saved[byte];
        items[i].saved[byte] = items[i].live[byte];
        items[i].live[byte] = held;
      }
  }

  /// The position of the first variable that differs, counted from 1, or 0.
  int first_difference() const {
    for (int i = 0; i < count; ++i)
      if (memcmp(items[i].live, items[i].saved, items[i].size) != 0)
        return i + 1;
    return 0;
  }

private:
  void add(void *variable, size_t size) {
    items[count] = {static_cast<char *>(variable), new char[size], size};
    memcpy(items[count++].saved, variable, size);
  }

  struct {
    char *live, *saved;
    size_t size;
  } items[16];
  int count = 0;
};

/// Runs the loop serially and under the directive, from the same values of the
/// variables, which must end with the same bits. Both lists are in parentheses.
#define SAME_AS_SERIAL(variables, directive, ...)                              \
  do {                                                                         \
    Snapshot snapshot variables;                                               \
    __VA_ARGS__;                                                               \
    snapshot.swap();                                                           \
    OMP directive __VA_ARGS__;                                                 \
    CHECK_THAT(!snapshot.first_difference(), "variable %d of %s in %s",        \
               snapshot.first_difference(), #variables, __PRETTY_FUNCTION__);  \
  } while (false)

#endif
