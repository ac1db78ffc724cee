#include "fogbench/domains/domain.hpp"

namespace fogbench {

Domain::Domain(std::string_view text) : configured_(Registry<DomainEntry>::configure(text)) {}

std::shared_ptr<const Model> Domain::model(std::uint64_t seed, std::uint64_t episode) {
  if (!model_ || model_->info().varies_by_episode) {
    model_ = configured_.entry->make(configured_.options,
                                     Stream::for_episode(seed, Purpose::kLayout, episode));
  }
  return model_;
}

}  // namespace fogbench
