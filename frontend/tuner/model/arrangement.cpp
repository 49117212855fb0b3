#include "frontend/tuner/model/arrangement.h"

namespace sylvite::tuner {

std::vector<const Work*> WorkCache::works_under(const std::vector<Place>& places) {
  std::vector<const Work*> works(graph_.steps.size());
  std::vector<bool> is_inlined(graph_.nodes.size());
  std::vector<uint64_t> keys(graph_.nodes.size());
  for (int func = 0; func < graph_.func_count(); ++func) {
    const Node& node = graph_.nodes[func];
    is_inlined[func] = places[func].kind == Place::Kind::Inlined;
    keys[func] = mix(1, func);
    for (const int callee : node.callees) {
      if (is_inlined[callee]) keys[func] = mix(keys[func], keys[callee]);
    }
    if (is_inlined[func]) continue;
    for (int stage = node.first_stage; stage <= node.last_stage(); ++stage) {
      const auto [entry, is_new] = known_.try_emplace(mix(keys[func], stage));
      if (is_new && !node.function->external) {
        entry->second = read_work(graph_, graph_.steps[stage], is_inlined);
      }
      works[stage] = &entry->second;
    }
  }
  return works;
}

Arrangement::Arrangement(const Graph& graph, const std::vector<Place>& places, WorkCache& cache)
    : works(cache.works_under(places)), readers(graph.nodes.size()), heads(graph.func_count(), -1),
      guests(graph.steps.size()) {
  for (int stage = 0; stage < std::ssize(works); ++stage) {
    if (!works[stage]) continue;
    for (const Load& load : works[stage]->loads) {
      std::vector<int>& list = readers[load.source];
      if (load.source == graph.steps[stage].node) continue;
      if (list.empty() || list.back() != stage) list.push_back(stage);
    }
  }
  for (int func = graph.func_count(); func-- > 0;) {
    int host = func;
    for (; places[host].kind == Place::Kind::Loop; host = graph.steps[places[host].stage].node) {
      guests[places[host].stage].push_back(func);
    }
    if (places[host].kind == Place::Kind::Root) heads[func] = host;
  }
}

const Place* place_within(const Graph& graph, const std::vector<Place>& places, int func,
                          int stage) {
  for (; places[func].kind == Place::Kind::Loop; func = graph.steps[places[func].stage].node) {
    if (places[func].stage == stage) return &places[func];
  }
  return nullptr;
}

} // namespace sylvite::tuner
