// The products and quotients that clang leaves to a library, with the
// infinities that Annex G of the C standard asks for. Clang's <complex.h> has
// its own, but a program need not include it.

namespace {

template <class T> struct Complex {
  T Real, Imaginary;

  bool isInfinite() const {
    return __builtin_isinf(Real) || __builtin_isinf(Imaginary);
  }
  bool isFinite() const {
    return __builtin_isfinite(Real) && __builtin_isfinite(Imaginary);
  }
  bool isLost() const {
    return __builtin_isnan(Real) && __builtin_isnan(Imaginary);
  }

  /// A finite number in the same direction: for an infinity, made of signed
  /// ones and zeros. A part that is NaN becomes zero.
  Complex direction() const {
    const auto Part = [&](T X) {
      return isInfinite() || __builtin_isnan(X)
                 ? __builtin_elementwise_copysign(T(__builtin_isinf(X) != 0), X)
                 : X;
    };
    return {Part(Real), Part(Imaginary)};
  }

  Complex conjugate() const { return {Real, -Imaginary}; }
  Complex operator*(T Factor) const {
    return {Real * Factor, Imaginary * Factor};
  }
  Complex operator*(Complex B) const {
    return {Real * B.Real - Imaginary * B.Imaginary,
            Real * B.Imaginary + Imaginary * B.Real};
  }
};

template <class T> constexpr T Infinity = __builtin_inf();

template <class T> Complex<T> multiply(Complex<T> A, Complex<T> B) {
  const Complex<T> Product = A * B;
  if (!Product.isLost())
    return Product;
  const Complex<T> Direction = A.direction() * B.direction();
  if (A.isInfinite() || B.isInfinite() || !Direction.isFinite())
    return Direction * Infinity<T>;
  return Product;
}

template <class T> Complex<T> divide(Complex<T> A, Complex<T> B) {
  // Smith's method: dividing by the larger part first avoids overflow.
  const bool RealIsLarger = __builtin_elementwise_abs(B.Real) >=
                            __builtin_elementwise_abs(B.Imaginary);
  const Complex<T> Scaled = RealIsLarger ? Complex<T>{1, -B.Imaginary / B.Real}
                                         : Complex<T>{B.Real / B.Imaginary, -1};
  const Complex<T> Above = A * Scaled;
  const T Below = (B * Scaled).Real;
  const Complex<T> Quotient = {Above.Real / Below, Above.Imaginary / Below};
  if (!Quotient.isLost())
    return Quotient;
  if (B.Real == 0 && B.Imaginary == 0)
    return A * __builtin_elementwise_copysign(Infinity<T>, B.Real);
  if (A.isInfinite() && B.isFinite())
    return A.direction() * B.conjugate() * Infinity<T>;
  if (A.isFinite() && B.isInfinite())
    return A * B.direction().conjugate() * T(0);
  return Quotient;
}

} // namespace

#define DEFINE_OPERATION(Name, T, Operation)                                   \
  extern "C" [[gnu::weak]] T _Complex Name(T A, T B, T C, T D) {               \
    const Complex<T> Result = Operation<T>({A, B}, {C, D});                    \
    return {Result.Real, Result.Imaginary};                                    \
  }
DEFINE_OPERATION(__mulsc3, float, multiply)
DEFINE_OPERATION(__muldc3, double, multiply)
DEFINE_OPERATION(__divsc3, float, divide)
DEFINE_OPERATION(__divdc3, double, divide)
