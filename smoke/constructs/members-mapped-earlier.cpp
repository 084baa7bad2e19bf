// Data constructs map what the members of a struct point to, and kernels then
// use the struct without a clause. The host's values change in between, so a
// kernel that follows a host pointer gets another sum.
// FUSED: 1

#include "../smoke.h"

constexpr int n = 40;
static int ones[n];

/// The plugin decides by type, so each test has its own.
template <int> struct Table {
  int *values = ones;
  long count = n;
  int factor = 2;

  int term(int i) const { return values[i] * factor; }
};

#define CHECK_SUM(term, ...)                                                   \
  do {                                                                         \
    long sum = 0;                                                              \
    ones[0] = 7;                                                               \
    OMP(target map(sum) __VA_ARGS__)                                           \
    for (int i = 0; i < n; ++i)                                                \
      sum += (term);                                                           \
    ones[0] = 1;                                                               \
    CHECK_EQUAL(sum, 2 * n);                                                   \
  } while (0)

static void beside_other_members() {
  Table<0> t;
  long sum = 0;
#pragma omp target data map(to : t.values[ : t.count]) map(to : t.factor)
  {
    ones[0] = 7;
#pragma omp target teams distribute parallel for reduction(+ : sum)
    for (int i = 0; i < n; ++i)
      sum += t.values[i] * t.factor;
    ones[0] = 1;
  }
  CHECK_EQUAL(sum, 2 * n);
  CHECK(t.values == ones);

  struct {
    long other;
    Table<0> inner;
  } outer{}, *p = &outer;
#pragma omp target enter data map(to : p->inner.values[ : n], p->inner.factor)
  CHECK_SUM(p->inner.term(i));
#pragma omp target exit data map(release : p->inner.values[ : n])
  CHECK(omp_target_is_present(&p->inner.factor, omp_get_default_device()));
#pragma omp target exit data map(release : p->inner.factor)
  CHECK(!omp_target_is_present(&p->inner.values, omp_get_default_device()));
}

static void by_reference(const Table<1> &t) { CHECK_SUM(t.term(i)); }

/// The struct may still be mapped as a whole.
static void alone() {
  Table<1> t;
#pragma omp target enter data map(to : t.values[ : n])
  by_reference(t);
  CHECK_SUM(t.term(i), map(to : t));
#pragma omp target exit data map(delete : t.values[ : n])
  CHECK(t.values == ones);
}

static void through_pointer(const Table<2> *p) { CHECK_SUM(p->values[i] * 2); }

static void behind_pointers() {
  Table<2> t, *p = &t;
#pragma omp target enter data map(to : p->values[ : n])
  through_pointer(p);
#pragma omp target exit data map(release : p->values[ : n])
  CHECK(!omp_target_is_present(&p->values, omp_get_default_device()));

  Table<3> last;
  struct {
    Table<3> *next;
  } first{&last};
#pragma omp target data map(to : first.next->values[ : n])
  CHECK_SUM(first.next->values[i] * 2);
}

struct Derived : Table<4> {
  Derived() {
#pragma omp target enter data map(to : values[ : n])
  }
  ~Derived() {
#pragma omp target exit data map(release : values[ : n])
  }
  void check() const {
    CHECK_SUM(values[i] * factor);
    CHECK_SUM(term(i));
  }
};

static void on_the_kernel() {
  Table<5> t, *p = &t;
  long sum = 0;
#pragma omp target map(sum) map(to : p -> values[ : n], p->factor)
  sum = p->term(1);
  CHECK_EQUAL(sum, 2);

  struct {
    Table<6> inner;
  } outer;
#pragma omp target map(sum)                                                    \
    map(to : outer.inner.factor, outer.inner.values[ : n], outer.inner.count)
  sum = outer.inner.term(1) + outer.inner.count;
  CHECK_EQUAL(sum, 2 + n);
}

int main() {
  for (int &one : ones)
    one = 1;
  beside_other_members();
  alone();
  behind_pointers();
  Derived().check();
  on_the_kernel();
  return finish();
}
