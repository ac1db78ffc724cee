#pragma once

#include <filesystem>
#include <string>

namespace fogbench {

// Has scripts/fogbench_plots/KIND.py draw the JSON file `data` into `folder`. The numbers are
// already saved, so a failure, such as a missing Matplotlib, is only reported, and gives false.
bool draw_plots(const std::string& kind, const std::filesystem::path& data,
                const std::filesystem::path& folder);

}  // namespace fogbench
