// Holds the result of a workload and compares it with another.

#ifndef XTEAM_BENCH_RESULT_H
#define XTEAM_BENCH_RESULT_H

#include <cmath>
#include <cstdint>
#include <cstring>
#include <string>
#include <vector>

class Result {
public:
  /// Fields is as in Workload.
  explicit Result(std::string Fields) : Fields(std::move(Fields)) {
    for (char Field : this->Fields)
      Bytes.insert(Bytes.end(), widthOf(Field), 0xff);
  }

  void *data() { return Bytes.data(); }
  size_t size() const { return Bytes.size(); }

  /// Sums of N doubles and rounded floats may differ by their rounding. All
  /// else must be equal.
  bool matches(const void *Other, long N) const {
    const auto *Theirs = static_cast<const unsigned char *>(Other);
    size_t At = 0;
    for (char Field : Fields) {
      if (!fieldMatches(Field, &Bytes[At], Theirs + At, N))
        return false;
      At += widthOf(Field);
    }
    return true;
  }

private:
  static size_t widthOf(char Field) {
    return Field == 'd' || Field == 'l' ? 8 : 4;
  }

  static bool fieldMatches(char Field, const void *First, const void *Second,
                           long N) {
    if (Field == 'd')
      return isClose<double>(First, Second, 1e-12, std::sqrt(N));
    if (Field == 'r')
      return isClose<float>(First, Second, 1e-4, 0);
    return std::memcmp(First, Second, widthOf(Field)) == 0;
  }

  template <typename T>
  static bool isClose(const void *First, const void *Second, double Tolerance,
                      double Scale) {
    T A = 0, B = 0;
    std::memcpy(&A, First, sizeof(A));
    std::memcpy(&B, Second, sizeof(B));
    return std::abs(A - B) <= Tolerance * (std::abs(A) + Scale);
  }

  std::string Fields;
  std::vector<unsigned char> Bytes;
};

#endif
