#include "parsers/document_mutator.h"

#include "mutated.h"

// NOLINTBEGIN(readability-identifier-naming): these are libFuzzer's names.

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t most);

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t most, unsigned seed) {
  using namespace sylvite::testing;
  std::mt19937 random(seed);
  if (random() % 4 == 0) return LLVMFuzzerMutate(data, size, most);
  try {
    const std::string output = encode(mutated(decode({data, data + size}), random));
    return output.copy(reinterpret_cast<char*>(data), most);
  } catch (const nlohmann::json::exception&) {
    return LLVMFuzzerMutate(data, size, most);
  }
}

// NOLINTEND(readability-identifier-naming)
