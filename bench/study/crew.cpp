#include "fogbench/bench/study/crew.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "fogbench/bench/study/manifest.hpp"
#include "fogbench/kernels/error.hpp"

namespace fogbench {
namespace {

void require_same_study(const Json& ours, const Json& theirs) {
  extend_manifest(ours, theirs);  // Says what differs, unless it is only more of the same.
  if (ours.at("cells") != theirs.at("cells")) throw UsageError("its cells are not the same");
}

// For each rank, the most ranks that may run on any one of its CPUs.
std::vector<int> sharers_of(const Json& runs) {
  std::map<std::pair<std::string, int>, std::vector<std::size_t>> users;
  for (std::size_t rank = 0; rank < runs.size(); ++rank) {
    const Json& host = runs[rank].at("host");
    for (const Json& cpu : host.at("cpus")) {
      users[{host.at("name").get<std::string>(), cpu.at("id").get<int>()}].push_back(rank);
    }
  }
  std::vector<int> sharers(runs.size(), 1);
  for (const auto& [cpu, ranks] : users) {
    for (const std::size_t rank : ranks) {
      sharers[rank] = std::max(sharers[rank], static_cast<int>(ranks.size()));
    }
  }
  return sharers;
}

// Every rank gets the same episodes of every cell, so that unlike machines favour no solver. Only
// cells with fewer episodes than there are ranks go round, so that no rank is left idle.
std::vector<Backlog> divided(const Backlog& backlog, std::size_t count) {
  std::vector<Backlog> parts(count, Backlog(backlog.size()));
  std::size_t dealt = 0;
  for (std::size_t cell = 0; cell < backlog.size(); ++cell) {
    if (backlog[cell].size() >= count) dealt = 0;
    for (const std::uint32_t episode : backlog[cell])
      parts[dealt++ % count][cell].push_back(episode);
  }
  return parts;
}

}  // namespace

Leader::Leader(Ranks& ranks, const Json& manifest, const Json& run)
    : ranks_(&ranks), runs_(std::make_shared<Json>(Json::array({run}))) {
  for (int heard = 1; heard < ranks.count(); ++heard) {
    const Ranks::Message message = ranks.receive();
    const Json hello = Json::parse(message.text);
    with_origin(fmt::format("rank {}, on {}, has another study than rank 0: ", message.from,
                            hello["run"]["host"]["name"].get<std::string>()),
                [&] { require_same_study(manifest, hello["manifest"]); });
    (*runs_)[message.from] = hello["run"];
  }
}

Hand Leader::deal(const Backlog& backlog) {
  std::vector<Backlog> parts = divided(backlog, ranks_->count());
  const std::vector<int> sharers = sharers_of(*runs_);
  for (int rank = 1; rank < ranks_->count(); ++rank) {
    for (const auto& episodes : parts[rank]) owed_ += episodes.size();
    ranks_->send(rank, to_line({{"backlog", parts[rank]}, {"sharers", sharers[rank]}}));
  }
  return {std::move(parts[0]), sharers[0]};
}

void Leader::collect(int milliseconds,
                     const std::function<void(int, const PlayedEpisode&)>& record) {
  for (; owed_ > 0; --owed_) {
    const std::optional<Ranks::Message> message = ranks_->receive(std::exchange(milliseconds, 0));
    if (!message) return;
    const Json played = Json::parse(message->text);
    record(message->from, {.cell = played["cell"],
                           .episode = played["episode"],
                           .oversubscribed = played["oversubscribed"],
                           .failed = played["failed"],
                           .seconds = played["seconds"],
                           .text = played["text"]});
  }
}

Hand ask_leader(Ranks& ranks, const Json& manifest, const Json& run) {
  ranks.send(0, to_line({{"manifest", manifest}, {"run", run}}));
  const Json hand = Json::parse(ranks.receive().text);
  return {hand["backlog"].get<Backlog>(), hand["sharers"].get<int>()};
}

void tell_leader(const Ranks& ranks, const PlayedEpisode& played) {
  ranks.send(0, to_line({{"cell", played.cell},
                         {"episode", played.episode},
                         {"oversubscribed", played.oversubscribed},
                         {"failed", played.failed},
                         {"seconds", played.seconds},
                         {"text", played.text}}));
}

}  // namespace fogbench
