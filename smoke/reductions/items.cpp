// Every kind of reduction item: arrays, sections, members and user-defined
// types.
// FUSED: 7
#include "../serial.hpp"

constexpr int n = 900;

static void arrays() {
  int whole[5] = {1, 2, 3, 4, 5}, middle[20] = {7, 7, 7, 7, 7, 7};
  short odd[3] = {1, 1, 1};
  char bytes[7] = {};
  double grid[3][4] = {}, heap[10] = {}, *pointer = heap;
  SAME_AS_SERIAL(
      (whole, middle, odd, bytes, grid, heap),
      (target teams distribute parallel for num_teams(3) thread_limit(130)
       reduction(+ : whole, middle[4 : 6], grid, pointer[3 : 5], odd)
       reduction(max : bytes)),
      for (int i = 0; i < n; ++i) {
    whole[i % 5] += i;
    middle[4 + i % 6] += 2;
    odd[i % 3] += i % 11;
    bytes[i % 7] = i / 8 > bytes[i % 7] ? i / 8 : bytes[i % 7];
    grid[i % 3][i % 4] += 0.5;
    pointer[3 + i % 5] += i;
      });
  SAME_AS_SERIAL((middle),
                 (target teams distribute reduction(+ : middle [2:3])),
                 for (int i = 0; i < 40; ++i) middle[2 + i % 3] += i);
}

static void flags() {
  bool parity[3] = {};
  SAME_AS_SERIAL((parity), (target teams distribute parallel for reduction(^ : parity)),
                 for (int i = 0; i < n; ++i) parity[i % 3] ^= i % 100 == 0;);
}

/// Clang pads this list more in its helpers than in its reduction buffer.
static void padded_list() {
  char a = 0, c = 0, e = 0;
  double b = 0, d = 0;
  SAME_AS_SERIAL(
      (a, b, c, d, e),
      (target teams distribute parallel for num_teams(1100) thread_limit(1)
       reduction(+ : a, b, c, d, e)),
      for (int i = 0; i < 1100; ++i) {
    a += 1, c += 3, e += i % 2;
    b += i, d -= i;
      });
}

struct Lowest {
  float value;
  int index;
};
static void keep_lower(Lowest &kept, const Lowest &other) {
  if (other.value < kept.value ||
      (other.value == kept.value && other.index < kept.index))
    kept = other;
}
#pragma omp declare reduction(lowest:Lowest : keep_lower(omp_out, omp_in))     \
    initializer(omp_priv = omp_orig)

/// The modulus reaches each private copy through omp_orig.
struct Residue {
  long value, modulus;
};
#pragma omp declare reduction(modular:Residue : omp_out.value =                \
                                  (omp_out.value + omp_in.value) %             \
                                      omp_out.modulus)                         \
    initializer(omp_priv = Residue{0, omp_orig.modulus})

static void user_defined() {
  Lowest low = {500, -1}, lows[2] = {{500, -1}, {-1, -1}};
  Residue residue = {4, 1009};
  SAME_AS_SERIAL(
      (low, lows, residue),
      (target teams distribute parallel for reduction(lowest : low, lows)
       reduction(modular : residue)),
      for (int i = 0; i < n; ++i) {
    keep_lower(low, {float((i + 400) % 321), i});
    keep_lower(lows[i % 2], {float(n - i), i});
    residue.value = (residue.value + long(i) * i) % residue.modulus;
      });
  SAME_AS_SERIAL((low), (target teams distribute reduction(lowest : low)),
                 for (int i = 0; i < 50; ++i)
                     keep_lower(low, {-float(i % 20), i}));
}

struct Account {
  long total = 3;

  void add_all() {
    SAME_AS_SERIAL(
        (total),
        (target teams distribute parallel for map(total) reduction(+ : total)),
        for (int i = 0; i < n; ++i) total += i);
  }
};

/// Neither survives a copy of its bytes.
struct PointsAtItself {
  long value = 0, *place = &value;
  PointsAtItself() = default;
  PointsAtItself(const PointsAtItself &other) : value(other.value) {}
};
struct OwnsMemory {
  long *place = new long(0);
  OwnsMemory() = default;
  OwnsMemory(const OwnsMemory &other) : place(new long(*other.place)) {}
  ~OwnsMemory() { delete place; }
};
#pragma omp declare reduction(                                                 \
        + : PointsAtItself, OwnsMemory : *omp_out.place += *omp_in.place)

template <class T> static void made_on_the_device() {
  long sum = 0;
  // NOT FUSED
#pragma omp target teams distribute num_teams(2) reduction(+ : sum)
  for (int row = 0; row < 3; ++row) {
    T item;
#pragma omp parallel for reduction(+ : item)
    for (int i = 0; i < n; ++i)
      *item.place += i;
    sum += *item.place;
  }
  CHECK_EQUAL(sum, 3L * n * (n - 1) / 2);
}

int main() {
  made_on_the_device<PointsAtItself>();
  made_on_the_device<OwnsMemory>();
  arrays();
  flags();
  padded_list();
  user_defined();
  Account().add_all();
  return finish();
}
