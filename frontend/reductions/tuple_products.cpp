// Recognises the products of Tuples whose associativity rules/reduction_laws.rules proves.
#include "frontend/reductions/merge.h"
#include "ir/algebra/reduction_laws.h"
#include "ir/pipeline/term_walk.h"

#include <algorithm>
#include <array>

namespace sylvite::frontend {
namespace {

using Values = Merge::Values;

/// A part of the left factor times a part of the right one.
struct Cell {
  int left;
  int right;
};

/// A part of the product is `first + second`, or `first - second`.
struct Part {
  Cell first;
  Op op;
  Cell second;
  int unit; ///< Its value in the identity.
  const ir::TypeSet* law;
};

struct Product {
  std::vector<Part> parts;
  bool commutes;
};

std::array<Product, 2> known_products() {
  using namespace ir::laws;
  return {Product{{{{0, 0}, Op::Sub, {1, 1}, 1, &complex_real_part},
                   {{0, 1}, Op::Add, {1, 0}, 0, &complex_imaginary_part}},
                  true},
          // With the parts in another order, this is also the product from the left.
          Product{{{{0, 0}, Op::Add, {1, 2}, 1, &matrix_entry},
                   {{0, 1}, Op::Add, {1, 3}, 0, &matrix_entry},
                   {{2, 0}, Op::Add, {3, 2}, 0, &matrix_entry},
                   {{2, 1}, Op::Add, {3, 3}, 1, &matrix_entry}},
                  false}};
}

/// Matches the values with a product, given which component holds each of its parts.
class ProductMatch {
public:
  ProductMatch(const FoldFinder& finder, const std::vector<int>& components)
      : finder_(finder), components_(components), right_(components.size()) {}

  bool matches(const Product& product, const Values& values) {
    for (size_t i = 0; i < components_.size(); ++i) {
      if (!matches(product.parts[i], values[components_[i]])) return false;
    }
    return true;
  }

private:
  bool matches(const Part& part, const TermPtr& value) {
    if (op_of(value) != part.op || !part.law->has(law_type(value->type))) return false;
    const bool is_swapped = part.op == Op::Add && !multiplier(part.first, value->operands[0]);
    return matches(part.first, value->operands[is_swapped]) &&
           matches(part.second, value->operands[!is_swapped]);
  }

  bool matches(const Cell& cell, const TermPtr& term) {
    const TermPtr found = multiplier(cell, term);
    if (!found) return false;
    if (!right_[cell.right]) right_[cell.right] = found;
    return pipeline::same_structure(right_[cell.right], found);
  }

  /// What the term multiplies the cell's old value by, or null.
  TermPtr multiplier(const Cell& cell, const TermPtr& term) const {
    if (op_of(term) != Op::Mul) return nullptr;
    for (const size_t side : {0, 1}) {
      const TermPtr& other = term->operands[1 - side];
      if (finder_.old_component(term->operands[side]) == components_[cell.left] &&
          !finder_.reads_func(other)) {
        return other;
      }
    }
    return nullptr;
  }

  const FoldFinder& finder_;
  const std::vector<int>& components_;
  Values right_;
};

Merge merge_of_part(const Product& product, const Part& part, const std::vector<int>& components,
                    ir::Type type) {
  const auto combine = [part, components](const Values& earlier, const Values& later) {
    const auto term = [&](const Cell& cell) {
      return operation_term(Op::Mul,
                            {earlier[components[cell.left]], later[components[cell.right]]});
    };
    return operation_term(part.op, {term(part.first), term(part.second)});
  };
  return {.start = literal_term(ir::Scalar::of(type, part.unit)),
          .combine = combine,
          .commutes = product.commutes,
          .changes_rounding = type.is_floating()};
}

} // namespace

void find_tuple_products(const FoldFinder& finder, const Values& values,
                         std::vector<Merge>& merges) {
  for (const Product& product : known_products()) {
    // A product is looked for in each run of the components that are left, in any order.
    std::vector<int> left;
    for (int component = 0; component < std::ssize(merges); ++component) {
      if (!merges[component].start) left.push_back(component);
    }
    const auto size = std::ssize(product.parts);
    for (auto first = left.begin(); left.end() - first >= size; ++first) {
      std::vector<int> components(first, first + size);
      do {
        if (!ProductMatch(finder, components).matches(product, values)) continue;
        for (int i = 0; i < size; ++i) {
          merges[components[i]] =
              merge_of_part(product, product.parts[i], components, values[components[i]]->type);
        }
      } while (std::next_permutation(components.begin(), components.end()));
    }
  }
}

} // namespace sylvite::frontend
