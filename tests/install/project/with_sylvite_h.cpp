// A program that uses Sylvite by its own name, and catches an error from the shared library.
#include <sylvite/sylvite.h>

int main() {
  sylvite::Var x;
  sylvite::Func square;
  square(x) = x * x;
  const sylvite::Buffer<int> squares = square.realize({10});
  try {
    square.realize({10, 10});
  } catch (const sylvite::Error&) {
    return squares(7) == 49 ? 0 : 1;
  }
  return 1;
}
