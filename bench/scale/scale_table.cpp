#include "fogbench/bench/scale/scale_table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "fogbench/bench/study/report.hpp"
#include "fogbench/bench/study/text.hpp"

namespace fogbench {
namespace {

std::string remarks(const Json& point) {
  std::vector<std::string> all;
  if (point["error"].is_string()) all.push_back("failed: " + point["error"].get<std::string>());
  if (point["oversubscribed"] == true) all.emplace_back("oversubscribed");
  if (point["full_arena"] == true) all.emplace_back("full arena");
  if (point["threads_used"] < point["threads"]) {
    all.push_back("used " + to_line(point["threads_used"]));
  }
  return fmt::to_string(fmt::join(all, ", "));
}

std::string speed_tables(const Json& curves) {
  Table points({"scaling", "of", "scheme", "threads", "size", "per second", "speedup",
                "95% interval", "efficiency", "failed swaps", "merges", "wasted nodes", ""},
               3);
  Table laws({"scaling", "of", "scheme", "best serial", "law", "contention", "coherence", "peak"},
             5);
  for (const Json& curve : curves) {
    const std::string scaling = curve["scaling"];
    const std::string family = curve["family"];
    const std::string name = curve["name"];
    for (const Json& point : curve["points"]) {
      const auto figure = [&](const char* key) { return fixed_text(number_in(point[key]), 2); };
      points.add({scaling, family, name, to_line(point["threads"]), to_line(point["size"]),
                  count_text(number_in(point["rate"])), figure("speedup"),
                  interval_text(number_in(point["speedup_low"]), number_in(point["speedup_high"])),
                  figure("efficiency"), figure("failed_swaps"), figure("merges"),
                  figure("wasted_nodes"), remarks(point)});
    }
    const Json& law = curve["law"];
    if (law.is_null()) continue;
    laws.add({scaling, family, name, curve["baseline"], law["name"],
              fixed_text(number_in(law["contention"]), 4),
              fixed_text(number_in(law["coherence"]), 6),
              fixed_text(number_in(law["peak_threads"]), 0)});
  }
  return "Speed against the best serial run; counters are per 1,000 simulations\n" + points.text() +
         "\nFitted laws\n" + laws.text();
}

}  // namespace

std::string scale_table(const Json& results) {
  std::vector<std::string> parts;
  if (!results["speed"].empty()) parts.push_back(speed_tables(results["speed"]));
  if (results.contains("return")) {
    parts.push_back("Return at equal wall time\n" + summary_table(results["return"]));
  }
  if (results.contains("simulated")) {
    parts.push_back("Return with simulated workers: search quality, not cache contention\n" +
                    summary_table(results["simulated"]));
  }
  return fmt::to_string(fmt::join(parts, "\n"));
}

}  // namespace fogbench
