// The `main` of a program that has generators and none of its own.
#include <sylvite/abstract_generator.h>

int main(int argc, char** argv) {
  return sylvite::generate_filter_main(argc, argv);
}
